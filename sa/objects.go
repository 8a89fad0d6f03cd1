package sa

import (
	"context"
	"errors"

	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/inspect"
	"example.com/jvmsa/sa/internal/oops"
)

// ObjectsOptions say which instances to list.
type ObjectsOptions struct {
	Class ClassName
	// Subclasses adds their instances, and Live leaves out what a full collection would free.
	Subclasses, Live bool
	// Limit is the most to list, unless it is 0.
	Limit int
}

// An Instance is an object in the heap.
type Instance struct {
	Address Address `json:"address"`
	Class   string  `json:"class"`
	Size    int     `json:"size"`
	// Text is the start of what a string, box, enum or class stands for.
	Text string `json:"text,omitempty"`
}

// An ObjectList is the result of Objects.
type ObjectList struct {
	Objects []Instance `json:"objects"`
	Partial
}

// previewLength is how many characters stand for a string in a list.
const previewLength = 80

var errEnough = errors.New("enough objects")

// Objects lists the instances of a class, by address.
func (j *JVM) Objects(ctx context.Context, options ObjectsOptions) (*ObjectList, error) {
	list := &ObjectList{}
	return whole(list, j.examine(ctx, &list.Partial, func(m *moment) error {
		wanted, err := m.findClass(options.Class)
		if err != nil {
			return err
		}
		err = j.eachObject(m, options.Live, func(_ *heap.Reader, o heap.Header) error {
			k := o.Klass
			for options.Subclasses && k != nil && k != wanted {
				k = k.Super
			}
			if k != wanted {
				return nil
			}
			if list.Objects = append(list.Objects, instance(o.Object, o.Size)); len(list.Objects) == options.Limit {
				return errEnough
			}
			return nil
		})
		if errors.Is(err, errEnough) {
			return nil
		}
		return err
	}))
}

func instance(o oops.Object, size int) Instance {
	text, cut, _ := inspect.Plain(o, previewLength)
	if cut {
		text += "…"
	}
	return Instance{Address: o.Address, Class: o.Klass.Name, Size: size, Text: text}
}
