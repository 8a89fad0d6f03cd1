package inspect

import (
	"slices"

	"example.com/jvmsa/sa/internal/oops"
)

var boxes = []string{
	"java.lang.Boolean", "java.lang.Byte", "java.lang.Short", "java.lang.Character", "java.lang.Integer", "java.lang.Long",
	"java.lang.Float", "java.lang.Double", "java.util.concurrent.atomic.AtomicInteger",
	"java.util.concurrent.atomic.AtomicLong",
}

// IsBox reports whether an instance stands for the primitive in its field "value".
func IsBox(k *oops.Klass) bool { return slices.Contains(boxes, k.Name) }

// Plain returns the value that a string, box, enum or class stands for. cut
// says that a string has more than limit characters.
func Plain(o oops.Object, limit int) (text string, cut, ok bool) {
	var err error
	switch name := o.Klass.Name; {
	case name == "java.lang.String":
		var length int
		text, length, err = o.Text(limit)
		cut = length > limit
	case IsBox(o.Klass):
		value := o.Get("value")
		text, err = value.Literal(), value.Err()
	case o.Is("java.lang.Enum"):
		text, err = o.GetFrom("java.lang.Enum", "name").Text()
	case o.Klass.Variable == oops.Mirror:
		k, _ := o.Mirrored()
		if k == nil {
			return "", false, false
		}
		text = k.Name
	default:
		return "", false, false
	}
	return text, cut, err == nil
}
