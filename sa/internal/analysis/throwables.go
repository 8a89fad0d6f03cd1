package analysis

import (
	"cmp"
	"slices"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
)

const (
	throwableClass   = "java.lang.Throwable"
	outOfMemoryClass = "java.lang.OutOfMemoryError"
	tracesGap        = "the traces of some throwables"
	maxCauses        = 32
	maxTraceDepth    = 1 << 16
)

// Throwables scans the heap for those of a class or its subclasses. With an error, it returns those that were found.
func (s *Subject) Throwables(class string) ([]*look.Throwable, error) {
	objects, err := s.scanner.Instances(class)
	reader := traceReader{s, map[traceSite]runtime.Frame{}}
	var throwables []*look.Throwable
	for _, o := range objects {
		// The VM and the JDK make some ahead of need, and give them a trace only when they are thrown.
		if t := reader.throwable(o, nil); len(t.Frames) > 0 || !look.IsJDKClass(t.Class) {
			throwables = append(throwables, t)
		}
	}
	return withoutPhantoms(throwables), err
}

// withoutPhantoms leaves out the errors that were never thrown. Whenever an older VM throws an
// OutOfMemoryError, it makes one of each kind for metaspace, at the same place, to compare it with.
func withoutPhantoms(throwables []*look.Throwable) []*look.Throwable {
	bySite := map[string][]*look.Throwable{}
	for _, t := range throwables {
		if t.Class == outOfMemoryClass && len(t.Frames) > 0 {
			site := t.Frames[0].String()
			bySite[site] = append(bySite[site], t)
		}
	}
	phantoms := map[*look.Throwable]bool{}
	for _, errors := range bySite {
		others := len(errors) - 1
		for _, message := range []string{"Metaspace", "Compressed class space"} {
			if i := slices.IndexFunc(errors, func(t *look.Throwable) bool { return t.Message == message }); i >= 0 &&
				others > 0 {
				phantoms[errors[i]], others = true, others-1
			}
		}
	}
	return slices.DeleteFunc(throwables, func(t *look.Throwable) bool { return phantoms[t] })
}

type traceSite struct {
	class       *oops.Klass
	method, bci int
}

type traceReader struct {
	*Subject
	sites map[traceSite]runtime.Frame
}

// throwable is given those that led to it, since a cause may lead back to any of them.
func (r traceReader) throwable(o oops.Object, chain []oops.Object) *look.Throwable {
	field := func(name string) oops.Value { return o.GetFrom(throwableClass, name) }
	t := &look.Throwable{Address: o.Address, Class: o.Klass.Name, Message: r.text(field("detailMessage"))}
	// Once a program has asked for the trace, or set it, it is in Java objects.
	r.each(r.object(field("stackTrace")), func(element oops.Object) bool {
		t.Frames = append(t.Frames, r.element(element))
		return true
	})
	if t.Frames == nil {
		t.Frames = r.backtrace(r.object(field("backtrace")))
	}
	cause := r.object(field("cause"))
	if o.Is("java.lang.reflect.InvocationTargetException") {
		cause = r.object(o.Get("target"))
	}
	if chain = append(chain, o); !cause.IsNull() && !slices.Contains(chain, cause) && len(chain) <= maxCauses {
		t.Cause = r.throwable(cause, chain)
	}
	return t
}

func (r traceReader) element(o oops.Object) runtime.Frame {
	const nativeLine = -2
	line := r.number(o.Get("lineNumber"))
	frame := runtime.Frame{
		Class: r.text(o.Get("declaringClass")), Method: r.text(o.Get("methodName")),
		File: r.text(o.Get("fileName")), Line: max(line, 0),
		Module: strings.TrimSuffix(r.text(o.Get("moduleName"))+"@"+r.text(o.Get("moduleVersion")), "@"),
	}
	if line == nativeLine {
		frame.Kind = runtime.Native
	}
	return frame
}

// backtrace reads the VM's own form of a trace: a list of chunks, each an array
// of arrays. They are the methods' numbers, their bytecode indexes, their
// classes, and others that vary by release. The next chunk is the first Object[] among those.
func (r traceReader) backtrace(chunk oops.Object) []runtime.Frame {
	const methods, indexes, classes = 0, 1, 2
	if !chunk.IsNull() && r.model.IsOwnVM() {
		return r.packedTrace(r.object(chunk.At(0)))
	}
	var frames []runtime.Frame
	for !chunk.IsNull() && len(frames) < maxTraceDepth {
		parts, _ := chunk.Length() // then it is too short
		if parts <= classes || chunk.Klass.Element != oops.Reference {
			r.gap(tracesGap, debugger.Errorf(debugger.Unsupported, "the VM keeps them in a %s that sa does not know",
				chunk.Klass.Name))
			break
		}
		numbers, places, mirrors := r.object(chunk.At(methods)), r.object(chunk.At(indexes)), r.object(chunk.At(classes))
		length, _ := mirrors.Length() // then it is empty
		for i := range length {
			class, _ := r.object(mirrors.At(i)).Mirrored() // the rest of the last chunk is null
			if class == nil {
				return frames
			}
			// The lower half is the version of a class that has been redefined.
			frames = append(frames,
				r.frameAt(traceSite{class, int(uint16(r.number(numbers.At(i)))), int(uint32(r.number(places.At(i))) >> 16)}))
		}
		var next oops.Object
		for i := classes + 1; i < parts && next.IsNull() && length > 0; i++ {
			if part := r.object(chunk.At(i)); !part.IsNull() && part.Klass == chunk.Klass {
				next = part
			}
		}
		chunk = next
	}
	return frames
}

// packedTrace is for this project's own VM, which has a long for each frame: the method's address, above a bytecode index.
func (r traceReader) packedTrace(packed oops.Object) []runtime.Frame {
	var frames []runtime.Frame
	length, _ := packed.Length() // then it is empty
	for i := range min(length, maxTraceDepth) {
		entry := r.number(packed.At(i))
		method, err := r.model.Method(Address(uint32(entry >> 16)))
		if r.gap(tracesGap, err); err != nil {
			break
		}
		frames = append(frames, r.frameOf(method, int(uint16(entry))))
	}
	return frames
}

func (r traceReader) frameAt(site traceSite) runtime.Frame {
	frame, known := r.sites[site]
	if known {
		return frame
	}
	frame = runtime.Frame{Class: site.class.Name, Method: "<unknown>"}
	// A heap dump has no methods.
	if r.model.Store != nil {
		return frame
	}
	methods, err := site.class.Methods()
	r.gap(tracesGap, err)
	if i := slices.IndexFunc(methods, func(m *oops.Method) bool { return m.Number == site.method }); i >= 0 {
		frame = r.frameOf(methods[i], site.bci)
	}
	r.sites[site] = frame
	return frame
}

func (r traceReader) frameOf(method *oops.Method, bci int) runtime.Frame {
	file, fileErr := method.Holder.SourceFile()
	module, moduleErr := method.Holder.Module()
	line, err := method.Line(bci)
	r.gap(tracesGap, cmp.Or(fileErr, moduleErr, err))
	frame := runtime.Frame{
		Class: method.Holder.Name, Method: method.Name, Descriptor: method.Descriptor,
		Module: module.String(), File: file, Line: line, BCI: bci,
	}
	if method.IsNative() {
		frame.Kind = runtime.Native
	}
	return frame
}
