package rt

import (
	"slices"

	"example.com/jvmsa/vm/internal/bytecode"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
)

// A throwable's backtrace is an Object[]: a long[] with a packed Location for each
// frame, then the class loaders of those frames, to keep their classes loaded.
const (
	bciBits     = 16
	belowHidden = 1 << 62 // on the first entry, if the true top frame is not shown
)

// FillInStackTrace records the thread's stack in a throwable.
func (t *Thread) FillInStackTrace(throwable obj.Ref) {
	if !t.VM.Options.StackTraceInThrowable {
		return
	}
	var (
		entries = make([]int64, 0, 64) // on Go's stack
		loaders = make([]*meta.Loader, 0, 4)
		flags   int64
	)
	class, limit := meta.TypeOf(throwable), t.VM.Options.MaxJavaStackTraceDepth
	making := true
	for frame := range t.Frames() {
		m := frame.Method
		if making = making && (m.Name == "fillInStackTrace" || m.Name == "<init>") && class.IsSubtypeOf(m.Class); making {
			continue
		}
		if m.Hidden {
			if len(entries) == 0 {
				flags = belowHidden
			}
			continue
		}
		entries = append(entries, flags|int64(layout.AddressOf(m.Arena))<<bciBits|int64(uint16(frame.BCI)))
		flags = 0
		if loader := m.Class.Loader; loader != t.VM.Boot && !slices.Contains(loaders, loader) {
			loaders = append(loaders, loader)
		}
		if len(entries) == limit {
			break
		}
	}
	known := &t.VM.Known
	packed := t.NewArray(t.ArrayOf(meta.Primitive('J')), len(entries))
	copy(obj.Elements[int64](packed), entries)
	backtrace := t.NewObjectArray(known.Object, 1+len(loaders))
	t.SetElement(backtrace, 0, packed)
	for i, loader := range loaders {
		t.SetElement(backtrace, 1+i, loader.Object())
	}
	known.ThrowableBacktrace.Set(throwable, backtrace.Value())
	known.ThrowableDepth.Set(throwable, obj.Int(int32(len(entries))))
}

func packedLocations(backtrace obj.Ref) []int64 {
	packed := backtrace.Oop().Slot(0).Reference()
	return layout.SliceAt[int64](packed.Field(layout.ElementsOffset), int(packed.Length()))
}

func unpackLocation(entry int64) meta.Location {
	return meta.Location{Method: meta.MethodOf(layout.Address(uint32(entry >> bciBits)).Method()), BCI: int(uint16(entry))}
}

// Locations decodes a backtrace.
func Locations(backtrace obj.Ref) []meta.Location {
	var locations []meta.Location
	for _, entry := range packedLocations(backtrace) {
		locations = append(locations, unpackLocation(entry))
	}
	return locations
}

// NullMessage says what was null where an exception was thrown, or returns "".
func (t *Thread) NullMessage(exception obj.Ref) string {
	backtrace := t.VM.Known.ThrowableBacktrace.Get(t, exception).Ref()
	if backtrace == obj.Null || !t.VM.Options.ShowCodeDetails {
		return ""
	}
	entries := packedLocations(backtrace)
	if len(entries) == 0 || entries[0]&belowHidden != 0 {
		return ""
	}
	top := unpackLocation(entries[0])
	if top.Method.IsNative() {
		return ""
	}
	return bytecode.NullMessage(&top.Method.Pool.File.Pool, top.Method.File, top.BCI)
}

// KeepLoaded lets locations outlast the frames that they were read from, until the running native method returns.
func (t *Thread) KeepLoaded(locations []meta.Location) {
	var kept []*meta.Loader
	for _, at := range locations {
		if loader := at.Method.Class.Loader; !slices.Contains(kept, loader) {
			kept = append(kept, loader)
			t.Local(loader.Object().Oop())
		}
	}
}
