package frames

import (
	"example.com/jvmsa/sa/internal/oops"
)

// A referenceReader decodes the references of one frame, which may be stale, compressed or coloured.
type referenceReader struct {
	u     *oops.Universe
	place oops.StackPlace
	chunk *chunk
}

func (w *walk) references(at cursor) referenceReader {
	r := referenceReader{u: w.u, chunk: w.chunk, place: oops.StackPlace{Thread: w.address, SP: at.sp}}
	if w.chunk != nil {
		r.place = oops.StackPlace{ChunkData: w.chunk.end}
	}
	return r
}

// wide reads a slot that was written with a whole address.
func (r referenceReader) wide(slot Address) (Address, error) {
	return r.decodeWide(r.u.Memory.Pointer(slot))
}

func (r referenceReader) objectAt(slot Address) (oops.Object, error) { return r.object(r.wide(slot)) }

func (r referenceReader) decodeWide(word Address, err error) (Address, error) {
	if r.chunk != nil && r.chunk.compressed {
		word = r.u.Widen(uint32(word))
	}
	return r.decode(word, err)
}

func (r referenceReader) decode(reference Address, err error) (Address, error) {
	switch {
	case err != nil:
		return 0, err
	case r.chunk != nil && r.chunk.collected:
		return r.u.Resolve(reference)
	}
	return r.u.ResolveFromStack(r.place, reference)
}

// constant reads a reference in compiled code, which is brought up to date no later than its frames.
func (r referenceReader) constant(slot Address) (oops.Object, error) {
	word, err := r.u.Memory.Pointer(slot)
	if err != nil {
		return oops.Object{}, err
	}
	return r.object(r.u.ResolveFromStack(r.place, word))
}

func (r referenceReader) object(addr Address, err error) (oops.Object, error) {
	if err != nil {
		return oops.Object{}, err
	}
	return r.u.Object(addr)
}

// A referenceList gathers what is not null, and keeps the first error.
type referenceList struct {
	addresses []Address
	err       error
}

func (l *referenceList) add(addr Address, err error) {
	if l.err == nil {
		l.err = err
	}
	if addr != 0 && err == nil {
		l.addresses = append(l.addresses, addr)
	}
}
