package sa

import (
	"cmp"
	"context"
	"slices"

	"example.com/jvmsa/sa/internal/inspect"
	"example.com/jvmsa/sa/internal/oops"
)

// InspectOptions say how much to show.
type InspectOptions struct {
	// Depth is how many levels of objects to open. The default is 1.
	Depth int
	// Limit is the most elements to show of each array or collection. The default is 100.
	Limit int
	// Raw shows the fields of strings, boxes, enums and collections, and not what they stand for.
	Raw bool
	// Loader chooses among classes of one name, as in ClassName.
	Loader *Address
}

// A Value is a primitive, null, or an object as far as it was opened.
type Value struct {
	// Type is a primitive type, a class, or "null".
	Type string `json:"type"`
	// Text is a primitive's value, or what a string, box, enum or class stands for.
	Text    *string `json:"text,omitempty"`
	Address Address `json:"address,omitempty"`
	Size    int     `json:"size,omitempty"`
	// Length is that of an array or a collection.
	Length *int `json:"length,omitempty"`
	// Fields are an object's, or a class's static ones.
	Fields   []Field    `json:"fields,omitempty"`
	Elements []Value    `json:"elements,omitempty"`
	Entries  []MapEntry `json:"entries,omitempty"`
	// Cut says that the text or the elements go on.
	Cut bool `json:"cut,omitempty"`
	// Gap says why the value, or a part of it, could not be read.
	Gap string `json:"gap,omitempty"`
}

// A Field is a named value in an object.
type Field struct {
	Name   string `json:"name"`
	Static bool   `json:"static,omitempty"`
	Value  Value  `json:"value"`
}

// A MapEntry is a key with its value.
type MapEntry struct {
	Key   Value `json:"key"`
	Value Value `json:"value"`
}

// An Inspection is the result of Inspect.
type Inspection struct {
	Value Value `json:"value"`
	Partial
}

// Inspect reads the value at an address, or at a path such as com.x.Main.cache["key"].items[3].
func (j *JVM) Inspect(ctx context.Context, path string, options InspectOptions) (*Inspection, error) {
	if j.file != nil {
		return fromObjects(j, func(j *JVM) (*Inspection, error) { return j.Inspect(ctx, path, options) })
	}
	result := &Inspection{}
	return whole(result, j.examine(ctx, &result.Partial, func(m *moment) error {
		value, err := m.evaluate(path, options.Loader)
		if err != nil {
			return err
		}
		options.Limit = cmp.Or(options.Limit, 100)
		o := opener{InspectOptions: options, opened: map[Address]bool{}}
		result.Value = o.describe(value, cmp.Or(options.Depth, 1))
		m.gap("some values", o.problem)
		return nil
	}))
}

func (m *moment) evaluate(path string, loader *Address) (oops.Value, error) {
	return inspect.Evaluate(m.model.Universe, func(name string) (*oops.Klass, error) {
		return m.findClass(ClassName{name, loader})
	}, path)
}

// An opener describes values. It opens each object once, however many refer to it.
type opener struct {
	InspectOptions
	opened  map[Address]bool
	problem error
}

// The most characters shown of a string that is opened, and of one that is only mentioned.
const (
	openedText    = 1 << 20
	mentionedText = 200
)

func (p *opener) describe(value oops.Value, depth int) Value {
	var v Value
	o, _ := value.Object()
	err := value.Err()
	switch {
	case err != nil:
		v.Type = cmp.Or(value.Type.String(), "unknown")
	case value.Type != oops.Reference:
		v.Type, v.Text = value.Type.String(), new(value.Literal())
	case o.IsNull():
		v.Type = "null"
	default:
		v.Type, v.Address = o.Klass.Name, o.Address
		if v.Size, err = o.Size(); err == nil {
			err = p.open(&v, o, depth)
		}
	}
	if err != nil {
		v.Gap, p.problem = err.Error(), cmp.Or(p.problem, err)
	}
	return v
}

func (p *opener) open(v *Value, o oops.Object, depth int) error {
	limit := mentionedText
	if len(p.opened) == 0 {
		limit = openedText
	}
	text, cut, plain := inspect.Plain(o, limit)
	if plain {
		v.Text, v.Cut = &text, cut
	}
	if p.opened[o.Address] || plain && !p.Raw && (o.Klass.Variable != oops.Mirror || len(p.opened) > 0) {
		depth = 0
	}
	if depth > 0 {
		p.opened[o.Address] = true
	}
	switch {
	case o.Klass.IsArray():
		return p.openArray(v, o, depth)
	case depth == 0:
		return nil
	case o.IsCollection() && !p.Raw:
		return p.openCollection(v, o, depth)
	}
	if class, _ := o.Mirrored(); class != nil {
		if err := p.addFields(v, o, class, true, depth); err != nil || !p.Raw || o.Klass.IsStored() {
			return err
		}
	}
	var lineage []*oops.Klass
	for k := o.Klass; k != nil; k = k.Super {
		lineage = append(lineage, k)
	}
	var err error
	for _, k := range slices.Backward(lineage) {
		err = cmp.Or(err, p.addFields(v, o, k, false, depth))
	}
	return err
}

func (p *opener) addFields(v *Value, o oops.Object, k *oops.Klass, static bool, depth int) error {
	fields, err := k.Fields()
	for _, field := range fields {
		if field.Static() == static && (!field.Injected || p.Raw) {
			v.Fields = append(v.Fields, Field{Name: field.Name, Static: static, Value: p.describe(o.Read(field), depth-1)})
		}
	}
	return err
}

func (p *opener) openArray(v *Value, o oops.Object, depth int) error {
	length, err := o.Length()
	if v.Length = &length; depth > 0 {
		for i := range min(length, p.Limit) {
			v.Elements = append(v.Elements, p.describe(o.At(i), depth-1))
		}
		v.Cut = length > p.Limit
	}
	return err
}

func (p *opener) openCollection(v *Value, o oops.Object, depth int) error {
	length := 0
	err := o.Entries(func(e oops.Entry) bool {
		switch length++; {
		case length > p.Limit:
			v.Cut = true
		case o.IsMap():
			v.Entries = append(v.Entries, MapEntry{p.describe(e.Key, 0), p.describe(e.Value, depth-1)})
		default:
			v.Elements = append(v.Elements, p.describe(e.Value, depth-1))
		}
		// Counting a large collection would keep the target stopped for nothing.
		return length <= p.Limit+maxCounted
	})
	if length <= p.Limit+maxCounted {
		v.Length = &length
	} else if size, sizeErr := o.Get("size").Int(); sizeErr == nil {
		v.Length = &size
	}
	return err
}

const maxCounted = 100_000
