package training

import "example.com/jvmsa/vm/internal/meta"

// An index relates the records to the classes of this run.
type index struct {
	*records
	classes map[className]int
	methods map[methodKey]*methodRecord
	loaders [meta.OtherLoader]*meta.Loader
}

type methodKey struct {
	class            int
	name, descriptor string
}

func newIndex(r *records) *index {
	x := &index{
		records: r, classes: make(map[className]int, len(r.Classes)),
		methods: make(map[methodKey]*methodRecord, len(r.Methods)),
	}
	for i, c := range r.Classes {
		x.classes[c.Key] = i
	}
	for i, m := range r.Methods {
		x.methods[methodKey{m.Class, m.Name, m.Descriptor}] = &r.Methods[i]
	}
	return x
}

// find reports false for a class that the training run did not have, or that has changed since.
func (x *index) find(c *meta.Class) (int, bool) {
	name, findable := nameOf(c)
	i, recorded := x.classes[name]
	return i, findable && recorded && x.Classes[i].Checksum == c.Checksum()
}

// recordOf returns nil for a method that has none.
func (x *index) recordOf(m *meta.Method) *methodRecord {
	if class, recorded := x.find(m.Class); recorded {
		return x.methods[methodKey{class, m.Name, m.Descriptor}]
	}
	return nil
}
