package analysis

func (s *Subject) metaspaceLimit() int64 {
	// No limit is nearly the largest unsigned number.
	return max(0, s.sizeFlag("MaxMetaspaceSize"))
}

// directUse returns the bytes in the direct buffers that count against the JVM's limit, and that limit.
func (s *Subject) directUse() (used, limit int64) {
	if limit = s.sizeFlag("MaxDirectMemorySize"); limit == 0 {
		_, limit = s.heapUse()
	}
	bits, err := s.model.BootClass("java.nio.Bits")
	if s.gap("some classes", err); bits == nil {
		return 0, limit
	}
	return int64(s.number(bits.Static("TOTAL_CAPACITY")) + s.number(bits.Static("totalCapacity"))), limit
}
