package footprint

import (
	"errors"
	"strings"

	"example.com/jvmsa/sa/internal/oops"
)

// An Owned is the native memory that the instances of one class have.
type Owned struct {
	Class        string
	Count, Bytes int64
}

// streamSizes are zlib's own figures (zconf.h) for the JDK's settings, with its state.
// An inflater gets its window of 32 KB only when it is first used.
var streamSizes = []Owned{
	{Class: "java.util.zip.Deflater", Bytes: 256<<10 + 6<<10},
	{Class: "java.util.zip.Inflater", Bytes: 32<<10 + 7<<10},
}

// cleanerLists lead to every object whose native memory is yet to be freed, dead or alive, with no walk of the heap.
var cleanerLists = map[string]string{
	"jdk.internal.ref.CleanerFactory": "commonCleaner", "java.lang.ref.Finalizer": "unfinalized",
}

// mostCleanablesLive keeps a running JVM from being held for long.
const mostCleanablesLive = 200_000

var errManyCleaners = errors.New("there are too many cleaners to read while the JVM is stopped; a snapshot has them")

// Owned counts the streams of zlib that have not been ended.
func (p *Process) Owned() (owned []Owned) {
	streams := map[string]int64{}
	p.eachCleanable(func(o oops.Object) {
		for _, kind := range streamSizes {
			// From JDK 11 on, a stream's cleaner has its address. In 8 the stream has it, and is finalized.
			holder := o
			if o.Is(kind.Class) && o.Has("zsRef") {
				holder, _ = o.GetFrom(kind.Class, "zsRef").Object()
				if holder.Is(zsRefOf(kind.Class)) {
					continue
				}
			} else if !o.Is(zsRefOf(kind.Class)) {
				continue
			}
			if address, _ := holder.Get("address").Int(); address != 0 {
				streams[kind.Class]++
			}
		}
	})
	for _, kind := range streamSizes {
		if count := streams[kind.Class]; count > 0 {
			owned = append(owned, Owned{kind.Class, count, count * kind.Bytes})
		}
	}
	return owned
}

func zsRefOf(class string) string {
	return class + "$" + class[strings.LastIndexByte(class, '.')+1:] + "ZStreamRef"
}

// eachCleanable visits all that the JDK's lists of cleaners and finalizers lead to, and follows only the lists' own parts.
func (p *Process) eachCleanable(visit func(oops.Object)) {
	var pending []oops.Object
	seen := map[Address]bool{}
	reach := func(v oops.Value) {
		// A snapshot without its heap still has its memory measured.
		if o, _ := v.Object(); !o.IsNull() && !seen[o.Address] {
			seen[o.Address], pending = true, append(pending, o)
		}
	}
	classes, _ := p.Model.Loaded() // the claims have the gap
	for _, class := range classes {
		if field := cleanerLists[class.Name]; field != "" {
			reach(class.Static(field))
		}
	}
	for len(pending) > 0 {
		if p.Target.Live() && len(seen) > mostCleanablesLive {
			p.Gap("some streams of zlib", errManyCleaners)
			return
		}
		o := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		switch visit(o); {
		case !isListPart(o):
		case o.Klass.IsArray():
			length, _ := o.Length()
			for i := range length {
				reach(o.At(i))
			}
		default:
			for field, value := range o.InstanceFields {
				// What a cleaner watches is the program's, and its action is what has the memory.
				if field.Type == oops.Reference && (field.Name != "referent" || o.Is("java.lang.ref.Finalizer")) {
					reach(value)
				}
			}
		}
	}
}

func isListPart(o oops.Object) bool {
	name := strings.TrimPrefix(o.Klass.Name, "[L")
	return strings.HasPrefix(name, "jdk.internal.ref.") || o.Is("jdk.internal.ref.PhantomCleanable") ||
		name == "java.lang.ref.Cleaner" || name == "java.lang.ref.Finalizer"
}
