package footprint

import (
	"cmp"
	"slices"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
)

// maxSearchedHeap keeps the search for buffers from holding a running JVM for more than a fraction of a second.
const maxSearchedHeap = 128 << 20

// directUse adds to the JDK's own count the buffers that it does not free, and so does not count.
func (p *Process) directUse(mappings []debugger.Mapping, heapUsed int64) int64 {
	classes, _ := p.Model.Loaded() // the claims have the gap
	var counted, netty, found int64
	for _, class := range classes {
		switch {
		case class.Name == "java.nio.Bits":
			counted = p.counter(class, "TOTAL_CAPACITY") + p.counter(class, "totalCapacity")
		case strings.HasSuffix(class.Name, ".util.internal.PlatformDependent"):
			// Libraries bring their own copies of Netty, under other names.
			netty += p.counter(class, "DIRECT_MEMORY_COUNTER")
		case class.Name == directBuffer && (!p.Target.Live() || heapUsed <= maxSearchedHeap):
			found = p.uncounted(mappings)
		}
	}
	return counted + max(netty, found)
}

// counter reads a static AtomicLong, and gives 0 for one that the class lacks.
func (p *Process) counter(class *oops.Klass, name string) int64 {
	n, err := class.Static(name).Get("value").Int()
	if debugger.KindOf(err) != debugger.NotFound {
		p.Gap("the count of direct buffers", err)
	}
	return int64(n)
}

const directBuffer = "java.nio.DirectByteBuffer"

// uncounted measures the anonymous memory under live buffers that wrap an address, as JNI's NewDirectByteBuffer makes.
func (p *Process) uncounted(mappings []debugger.Mapping) int64 {
	buffers, err := p.LiveInstances(directBuffer)
	p.Gap("some direct buffers", err)
	var wrapped, owned []debugger.Range
	for _, buffer := range buffers {
		address, err1 := buffer.Get("address").Int()
		capacity, err2 := buffer.Get("capacity").Int()
		cleaner, err3 := buffer.Get("cleaner").Object()
		if err := cmp.Or(err1, err2, err3); err != nil {
			p.Gap("some direct buffers", err)
			continue
		}
		span := debugger.Range{Start: Address(address), End: Address(address + capacity)}
		switch m, mapped := debugger.MappingAt(mappings, span.Start); {
		case !mapped || m.File() != "" || p.Model.Heap.Reserved().Contains(span.Start):
		case cleaner.IsNull():
			wrapped = append(wrapped, span)
		default:
			owned = append(owned, span)
		}
	}
	// A slice of a buffer that the JDK counts has no cleaner either.
	return covered(slices.Concat(wrapped, owned)) - covered(owned)
}

// covered counts each byte of some ranges once.
func covered(ranges []debugger.Range) (total int64) {
	slices.SortFunc(ranges, func(a, b debugger.Range) int { return cmp.Compare(a.Start, b.Start) })
	var reached Address
	for _, r := range ranges {
		if r.End > reached {
			total += int64(r.End - max(r.Start, reached))
			reached = r.End
		}
	}
	return total
}
