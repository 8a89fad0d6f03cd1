// Package replay repeats a compilation in another process.
//
// The compiler learns everything through a World, and is deterministic. So a
// replay file is the questions that one compilation asked, with their answers,
// and the classes that those mention.
package replay

import (
	"slices"

	"example.com/jvmsa/vm/internal/bytecode"
	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/compilation"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
)

// terms are the parts of a question or of an answer.
type terms struct {
	class  *meta.Class
	method *meta.Method
	field  *meta.Field
	name   string
	object int // from 1, or 0 for null
	number int64
	flag   bool
}

// A topic is a kind of question. Its shapes spell which terms a line has, by
// their first letters, with # for the number and ? for the flag.
type topic struct{ keyword, asked, answered string }

var (
	aboutCodeSize    = &topic{"codeSize", "m", "#"}
	aboutClass       = &topic{"classEntry", "c#", "c"}
	aboutVisible     = &topic{"visible", "cn", "c"}
	aboutArray       = &topic{"arrayOf", "c", "c"}
	aboutField       = &topic{"fieldAt", "m#", "f"}
	aboutCall        = &topic{"callAt", "m#", "m#co"}
	aboutConstant    = &topic{"constant", "c#", "?#o"}
	aboutSelection   = &topic{"select", "cm", "m"}
	aboutInitialized = &topic{"initialized", "c", "?"}
	aboutOverridden  = &topic{"overridden", "m", "?"}
	aboutRead        = &topic{"read", "o#n", "#om"}

	topics = []*topic{
		aboutCodeSize, aboutClass, aboutVisible, aboutArray, aboutField, aboutCall,
		aboutConstant, aboutSelection, aboutInitialized, aboutOverridden, aboutRead,
	}
)

type question struct {
	*topic
	terms
}

// A dialogue is a World that gives each question one answer.
type dialogue struct {
	compilation.World
	answers map[question]terms
	objects []obj.Ref
	// live says that the running VM gives the answers that are missing. Either way, fresh is told of them.
	live  bool
	fresh func(q question, answer terms)
}

func (d *dialogue) ask(about *topic, asked terms, askVM func() terms) terms {
	q := question{about, asked}
	answer, known := d.answers[q]
	if !known {
		if d.live {
			answer = askVM()
		}
		d.fresh(q, answer)
		d.answers[q] = answer
	}
	return answer
}

func (d *dialogue) idOf(object obj.Ref) int {
	if object.Oop() == 0 {
		return 0
	}
	if i := slices.IndexFunc(d.objects, object.Same); i >= 0 {
		return i + 1
	}
	d.objects = append(d.objects, object)
	return len(d.objects)
}

func (d *dialogue) objectOf(id int) obj.Ref {
	if id == 0 {
		return obj.Null
	}
	return d.objects[id-1]
}

func (d *dialogue) termsOf(v obj.Value, kind byte) terms {
	if kind == 'L' {
		return terms{object: d.idOf(v.Ref())}
	}
	return terms{number: v.Long()}
}

func (d *dialogue) valueOf(answer terms) obj.Value {
	if answer.method != nil {
		return obj.Value(layout.AddressOf(answer.method.Arena))
	}
	return d.objectOf(answer.object).Value() | obj.Long(answer.number)
}

func (d *dialogue) CodeSize(m *meta.Method) int {
	return int(d.ask(aboutCodeSize, terms{method: m}, func() terms { return terms{number: int64(d.World.CodeSize(m))} }).number)
}

func (d *dialogue) Class(holder *meta.Class, index classfile.Index) *meta.Class {
	return d.ask(aboutClass, terms{class: holder, number: int64(index)}, func() terms {
		return terms{class: d.World.Class(holder, index)}
	}).class
}

func (d *dialogue) Visible(holder *meta.Class, name string) *meta.Class {
	return d.ask(aboutVisible, terms{class: holder, name: name}, func() terms {
		return terms{class: d.World.Visible(holder, name)}
	}).class
}

func (d *dialogue) ArrayOf(c *meta.Class) *meta.Class {
	return d.ask(aboutArray, terms{class: c}, func() terms { return terms{class: d.World.ArrayOf(c)} }).class
}

func (d *dialogue) Field(at meta.Location) *meta.Field {
	return d.ask(aboutField, terms{method: at.Method, number: int64(at.BCI)}, func() terms {
		return terms{field: d.World.Field(at)}
	}).field
}

func (d *dialogue) Call(at meta.Location) (meta.Call, bool) {
	a := d.ask(aboutCall, terms{method: at.Method, number: int64(at.BCI)}, func() terms {
		if call, linked := d.World.Call(at); linked {
			return terms{method: call.Method, number: int64(call.Dispatch), class: call.Named, object: d.idOf(call.Appendix)}
		}
		return terms{}
	})
	return meta.Call{
		Dispatch: meta.Dispatch(a.number), Method: a.method, Named: a.class, Appendix: d.objectOf(a.object),
	}, a.method != nil
}

func (d *dialogue) Constant(holder *meta.Class, index classfile.Index) (obj.Value, bool) {
	a := d.ask(aboutConstant, terms{class: holder, number: int64(index)}, func() (a terms) {
		if v, resolved := d.World.Constant(holder, index); resolved {
			a = d.termsOf(v, obj.KindOf(bytecode.ConstantType(&holder.File.Pool, index)))
			a.flag = true
		}
		return a
	})
	return d.valueOf(a), a.flag
}

func (d *dialogue) Select(receiver *meta.Class, m *meta.Method) *meta.Method {
	return d.ask(aboutSelection, terms{class: receiver, method: m}, func() terms {
		return terms{method: d.World.Select(receiver, m)}
	}).method
}

func (d *dialogue) Initialized(c *meta.Class) bool {
	return d.ask(aboutInitialized, terms{class: c}, func() terms { return terms{flag: d.World.Initialized(c)} }).flag
}

func (d *dialogue) Overridden(m *meta.Method) bool {
	return d.ask(aboutOverridden, terms{method: m}, func() terms { return terms{flag: d.World.Overridden(m)} }).flag
}

func (d *dialogue) Read(object obj.Ref, offset int32, kind byte) obj.Value {
	return d.valueOf(d.ask(aboutRead, terms{
		object: d.idOf(object), number: int64(offset), name: string(rune(kind)),
	}, func() terms {
		v, index := d.World.Read(object, offset, kind), d.Known().MemberIndex
		// A MemberName's index is the address of a method, or else an offset, which is smaller than any.
		if meta.TypeOf(object) == index.Class && offset == index.Offset && v > obj.Value(layout.AddressOf(layout.Shared)) {
			return terms{method: meta.MethodOf(layout.Address(v).Method())}
		}
		return d.termsOf(v, kind)
	}))
}
