package oops

import (
	"cmp"
	"slices"
)

// A Strength is how firmly a reference holds its object, from the firmest down.
type Strength int

// The strengths. A finalizer's reference is put before a weak one because its object outlives the next collection.
const (
	Strong Strength = iota
	Soft
	Final
	Weak
)

// A RefLayout says where an instance has its references.
type RefLayout struct {
	// Offsets are those of the strong ones.
	Offsets []int
	// Referent is the offset of what a java.lang.ref.Reference refers to, or 0.
	Referent int
	Strength Strength
}

// RefLayout returns the layout of the class's instances. The caller must not change it.
func (k *Klass) RefLayout() (RefLayout, error) { return k.refs() }

func (k *Klass) readRefLayout() (layout RefLayout, err error) {
	if k.Super != nil {
		layout, err = k.Super.RefLayout()
		layout.Offsets = slices.Clone(layout.Offsets)
	}
	switch k.Name {
	case "java.lang.ref.SoftReference":
		layout.Strength = Soft
	case "java.lang.ref.FinalReference":
		layout.Strength = Final
	case "java.lang.ref.WeakReference", "java.lang.ref.PhantomReference":
		layout.Strength = Weak
	}
	fields, fieldsErr := k.Fields()
	for _, field := range fields {
		switch {
		case field.Static() || field.Type != Reference:
		case k.Name == "java.lang.ref.Reference" && field.Name == "referent":
			layout.Referent = field.Offset
		default:
			layout.Offsets = append(layout.Offsets, field.Offset)
		}
	}
	outside := func(offset int) bool { return offset+k.u.RefSize > k.Base }
	if k.u.Store == nil && (slices.ContainsFunc(layout.Offsets, outside) || outside(layout.Referent)) {
		return RefLayout{}, corrupt("%s is smaller than its superclass", k.Name)
	}
	return layout, cmp.Or(err, fieldsErr)
}
