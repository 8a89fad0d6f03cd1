package bytecode

import (
	"cmp"
	"slices"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
)

// An attribute without a body is left out.
type attribute struct {
	name string
	body []byte
}

// The flags that a class file can have. The VM uses the other bits for itself.
const (
	classFlags  = 0x7631
	FieldFlags  = 0x50df
	MethodFlags = 0x1dff
)

// A classWriter's first error sticks.
type classWriter struct {
	*pool
	// lacks names the attributes that could not be written.
	lacks []string
	err   error
}

func (w *classWriter) check(err error) { w.err = cmp.Or(w.err, err) }

func (w *classWriter) attributes(b buffer, all ...attribute) buffer {
	all = slices.DeleteFunc(all, func(a attribute) bool { return len(a.body) == 0 })
	b = b.u2(len(all))
	for _, a := range all {
		b = append(b.u2(w.text(a.name)).u4(len(a.body)), a.body...)
	}
	return b
}

func (w *classWriter) classIndex(k *oops.Klass) int {
	if k == nil {
		return 0
	}
	i, err := w.class(k)
	w.check(err)
	return i
}

// ClassFile writes a class again from the VM's copy. It also returns the attributes that the class had, and the file lacks.
func ClassFile(u *oops.Universe, k *oops.Klass) (data []byte, lacks []string, err error) {
	if u.KeepsClassFiles() {
		data, err = k.KeptFile()
		return data, nil, err
	}
	vmPool, err := k.Constants()
	if err != nil {
		return nil, nil, err
	}
	p, err := readPool(u, vmPool)
	a, attributesErr := k.Attributes()
	interfaces, interfacesErr := k.Interfaces()
	access, accessErr := k.Access()
	if err := cmp.Or(err, attributesErr, interfacesErr, accessErr); err != nil {
		return nil, nil, err
	}
	w := &classWriter{pool: p}
	body := buffer{}.u2(int(access) & classFlags).u2(w.classIndex(k)).u2(w.classIndex(k.Super)).u2(len(interfaces))
	for _, implemented := range interfaces {
		body = body.u2(w.classIndex(implemented))
	}
	body = w.fields(body, k, a)
	body = w.methods(body, k)
	body = w.classAttributes(body, k, a, vmPool)
	// The pool comes first in the file, and is encoded last, since the rest adds to it.
	return slices.Concat(buffer{}.u4(0xcafebabe).u2(a.Minor).u2(a.Major), p.encode(), body), w.lacks, w.err
}

func (w *classWriter) fields(b buffer, k *oops.Klass, a oops.ClassAttributes) buffer {
	fields, err := k.Fields()
	w.check(err)
	fields = slices.DeleteFunc(slices.Clone(fields), func(f oops.Field) bool { return f.Injected })
	of := func(annotations [][]byte, i int) []byte {
		if i < len(annotations) {
			return annotations[i]
		}
		return nil
	}
	b = b.u2(len(fields))
	for i, f := range fields {
		b = w.attributes(b.u2(int(f.Access)&FieldFlags).u2(f.Indexes.Name).u2(f.Indexes.Descriptor),
			attribute{"ConstantValue", index(f.Indexes.Value)},
			attribute{"Signature", index(f.Indexes.Generic)},
			attribute{"RuntimeVisibleAnnotations", of(a.FieldAnnotations, i)},
			attribute{"RuntimeVisibleTypeAnnotations", of(a.FieldTypeAnnotations, i)})
	}
	return b
}

func (w *classWriter) methods(b buffer, k *oops.Klass) buffer {
	methods, err := Methods(k)
	w.check(err)
	b = b.u2(len(methods))
	for _, m := range methods {
		t, err := m.Tables()
		w.check(err)
		parameters := table(t.Parameters, func(b buffer, p oops.Parameter) buffer { return b.u2(p.Name).u2(p.Flags) })
		b = w.attributes(b.u2(int(m.Access)&MethodFlags).u2(m.NameIndex).u2(m.DescriptorIndex),
			attribute{"Code", w.code(m, t)},
			attribute{"Exceptions", table(t.Throws, buffer.u2)},
			// This count has one byte.
			attribute{"MethodParameters", parameters[min(1, len(parameters)):]},
			attribute{"Signature", index(t.Generic)},
			attribute{"AnnotationDefault", t.DefaultValue},
			attribute{"RuntimeVisibleAnnotations", t.Annotations},
			attribute{"RuntimeVisibleParameterAnnotations", t.ParameterAnnotations},
			attribute{"RuntimeVisibleTypeAnnotations", t.TypeAnnotations})
	}
	return b
}

// Methods returns those that a class file declares. The VM has sorted them by the address of their names, so they come by name.
func Methods(k *oops.Klass) ([]*oops.Method, error) {
	methods, err := k.Methods()
	methods = slices.DeleteFunc(methods, (*oops.Method).IsOverpass)
	slices.SortFunc(methods, func(a, b *oops.Method) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Descriptor, b.Descriptor))
	})
	return methods, err
}

func (w *classWriter) code(m *oops.Method, t oops.MethodTables) buffer {
	if m.CodeSize == 0 {
		return nil
	}
	code, err1 := Original(m)
	lines, err2 := m.Lines()
	stackMap, err3 := m.StackMap()
	w.check(cmp.Or(err1, err2, err3))
	b := append(buffer{}.u2(m.MaxStack).u2(m.MaxLocals).u4(m.CodeSize), code...)
	b = b.u2(len(t.Handlers))
	for _, h := range t.Handlers {
		b = b.u2(h.Start).u2(h.End).u2(h.Target).u2(h.CatchType)
	}
	generic := slices.DeleteFunc(slices.Clone(t.Variables), func(v oops.LocalVariable) bool { return v.Generic == 0 })
	return w.attributes(b,
		attribute{"LineNumberTable", table(lines, func(b buffer, l oops.LineEntry) buffer { return b.u2(l.BCI).u2(l.Line) })},
		attribute{"LocalVariableTable", table(t.Variables, func(b buffer, v oops.LocalVariable) buffer {
			return b.u2(v.Start).u2(v.Length).u2(v.Name).u2(v.Descriptor).u2(v.Slot)
		})},
		attribute{"LocalVariableTypeTable", table(generic, func(b buffer, v oops.LocalVariable) buffer {
			return b.u2(v.Start).u2(v.Length).u2(v.Name).u2(v.Generic).u2(v.Slot)
		})},
		attribute{"StackMapTable", stackMap})
}

func (w *classWriter) classAttributes(b buffer, k *oops.Klass, a oops.ClassAttributes, vmPool *oops.ConstantPool) buffer {
	var host buffer
	if a.NestHost != 0 {
		host = w.checkedClass(nil, uint16(a.NestHost))
	}
	// Four numbers describe each inner class, and two more the enclosing method. Those are zeros if there is none.
	inner, enclosing := a.InnerClasses[:len(a.InnerClasses)&^3], a.InnerClasses[len(a.InnerClasses)&^3:]
	if len(enclosing) != 2 || enclosing[0] == 0 {
		enclosing = nil
	}
	return w.attributes(b,
		attribute{"Signature", index(a.Generic)},
		attribute{"SourceFile", index(a.SourceFile)},
		attribute{"RuntimeVisibleAnnotations", a.Annotations},
		attribute{"RuntimeVisibleTypeAnnotations", a.TypeAnnotations},
		attribute{"EnclosingMethod", buffer{}.shorts(enclosing)},
		attribute{"NestHost", host},
		attribute{"NestMembers", table(a.NestMembers, w.checkedClass)},
		attribute{"PermittedSubclasses", table(a.Permitted, w.checkedClass)},
		attribute{"Record", w.record(k)},
		attribute{"BootstrapMethods", w.bootstrapMethods(vmPool)},
		attribute{"InnerClasses", table(slices.Collect(slices.Chunk(inner, 4)), buffer.shorts)})
}

// checkedClass appends an index that came from a field which the VM does not export.
func (w *classWriter) checkedClass(b buffer, index uint16) buffer {
	if w.at(int(index)).tag != tagClass {
		w.check(debugger.Errorf(debugger.Unsupported, "this JVM keeps a class's nest in a way that sa does not know"))
	}
	return b.u2(int(index))
}

func (w *classWriter) record(k *oops.Klass) buffer {
	if k.Super == nil || k.Super.Name != "java.lang.Record" {
		return nil
	}
	components, err := k.RecordComponents()
	if debugger.KindOf(err) == debugger.Unsupported {
		w.lacks = append(w.lacks, "Record")
		return nil
	}
	w.check(err)
	b := buffer{}.u2(len(components))
	for _, c := range components {
		b = w.attributes(b.u2(c.Name).u2(c.Descriptor),
			attribute{"Signature", index(c.Generic)},
			attribute{"RuntimeVisibleAnnotations", c.Annotations},
			attribute{"RuntimeVisibleTypeAnnotations", c.TypeAnnotations})
	}
	return b
}

func (w *classWriter) bootstrapMethods(vmPool *oops.ConstantPool) buffer {
	count, methods, err := vmPool.BootstrapMethods()
	if w.check(err); count == 0 {
		return nil
	}
	return buffer{}.u2(count).shorts(methods)
}
