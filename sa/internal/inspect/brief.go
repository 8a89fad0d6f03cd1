package inspect

import (
	"fmt"
	"strconv"
	"strings"

	"example.com/jvmsa/sa/internal/oops"
)

// A brief view shows this many characters of a string, and this many fields or entries.
const (
	briefText  = 120
	briefItems = 8
)

// Brief shows a value on one line. At depth 0 it opens only a collection, and at 1 an object's fields too.
func Brief(v oops.Value, depth int) string {
	o, _ := v.Object() // a primitive is no object
	switch {
	case v.Err() != nil:
		return "<unreadable>"
	case v.Type != oops.Reference:
		return v.Literal()
	case o.Klass == nil:
		return "null"
	case o.Address == 0:
		return o.Klass.Name + " <never allocated>"
	}
	text, cut, plain := Plain(o, briefText)
	switch {
	case cut:
		return strconv.Quote(text) + "…"
	case plain && o.Is("java.lang.String"):
		return strconv.Quote(text)
	case plain:
		return text
	case o.Klass.IsArray():
		if length, err := o.Length(); err == nil {
			return fmt.Sprintf("%s (length %d)", o.Identity(), length)
		}
	case depth > 0, depth == 0 && o.IsCollection():
		return o.Identity() + " {" + strings.Join(briefMembers(o, depth-1), ", ") + "}"
	}
	return o.Identity()
}

func briefMembers(o oops.Object, depth int) []string {
	var items []string
	add := func(item string) bool {
		if len(items) == briefItems {
			item = "…"
		}
		items = append(items, item)
		return len(items) <= briefItems
	}
	if !o.IsCollection() {
		for field, value := range o.InstanceFields {
			if !add(field.Name + "=" + Brief(value, depth)) {
				break
			}
		}
		return items
	}
	err := o.Entries(func(e oops.Entry) bool {
		if o.IsMap() {
			return add(Brief(e.Key, depth) + "=" + Brief(e.Value, depth))
		}
		return add(Brief(e.Value, depth))
	})
	if err != nil {
		add("<unreadable>")
	}
	return items
}
