package analysis

import (
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
)

// held finds the first object that some frames refer to, and that passes a test.
func (s *Subject) held(frames []runtime.Frame, wanted func(oops.Object) bool) oops.Object {
	for _, frame := range frames {
		for _, addr := range frame.Objects() {
			if o := s.objectAt(addr); !o.IsNull() && wanted(o) {
				return o
			}
		}
	}
	return oops.Object{}
}

func (s *Subject) objectAt(addr Address) oops.Object {
	return s.object(oops.ValueOf(s.model.Object(addr)))
}

// object, number and text give zero for a field that this release of a class lacks. Any other failure is a gap too.
func (s *Subject) object(v oops.Value) oops.Object {
	o, err := v.Object()
	s.fieldGap(err)
	return o
}

// number also opens an AtomicInteger or AtomicLong.
func (s *Subject) number(v oops.Value) int {
	if v.Type == oops.Reference {
		v = v.Get("value")
	}
	n, err := v.Int()
	s.fieldGap(err)
	return n
}

func (s *Subject) text(v oops.Value) string {
	text, err := v.Text()
	s.fieldGap(err)
	return text
}

func (s *Subject) fieldGap(err error) {
	if debugger.KindOf(err) != debugger.NotFound {
		s.gap("some objects", err)
	}
}

// each visits the members of a collection or an array that are not null, until visit returns false.
func (s *Subject) each(o oops.Object, visit func(oops.Object) bool) {
	visitValue := func(v oops.Value) bool {
		member := s.object(v)
		return v.Err() == nil && (member.IsNull() || visit(member))
	}
	switch {
	case o.IsCollection():
		s.fieldGap(o.Entries(func(e oops.Entry) bool { return visitValue(e.Value) }))
	case !o.IsNull() && o.Klass.Element == oops.Reference:
		length, err := o.Length()
		s.fieldGap(err)
		for i := 0; i < length && visitValue(o.At(i)); {
			i++
		}
	}
}
