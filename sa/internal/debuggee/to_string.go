package debuggee

import (
	"fmt"
	"strings"
	"unicode/utf16"

	"example.com/jvmsa/sa/internal/oops"
)

// Past these, toString is refused, and a client shows the object's fields.
const (
	maxNesting = 8
	maxText    = 1 << 20
)

// toString returns what the method of that name in one of the JDK's classes would, as its Javadoc says.
func (r *request) toString(o object, holder string, depth int) (text string, known bool) {
	switch holder {
	case "java.lang.Object":
		// The address stands in for the hash code, which the object may never have been given.
		return o.Identity(), o.made == nil
	case "java.lang.String":
		return r.textOf(o), true
	case "java.lang.Boolean", "java.lang.Byte", "java.lang.Short", "java.lang.Character", "java.lang.Integer", "java.lang.Long",
		"java.lang.Float", "java.lang.Double", "java.util.concurrent.atomic.AtomicInteger",
		"java.util.concurrent.atomic.AtomicLong",
		"java.util.concurrent.atomic.AtomicReference":
		return r.valueText(o.GetFrom(holder, "value"), depth)
	case "java.util.concurrent.atomic.AtomicBoolean":
		return fmt.Sprint(r.intIn(o.GetFrom(holder, "value")) != 0), true
	case "java.lang.Enum":
		return r.textIn(o.GetFrom(holder, "name")), true
	case "java.io.File":
		return r.textIn(o.GetFrom(holder, "path")), r.inherits(o.Klass, "getPath")
	case "java.lang.StringBuilder", "java.lang.StringBuffer":
		return r.builderText(o.Object)
	case "java.lang.Throwable":
		return r.throwableText(o.Object)
	case "java.util.Optional":
		if o.Get("value").IsZero() {
			return "Optional.empty", true
		}
		text, known = r.valueText(o.Get("value"), depth)
		return "Optional[" + text + "]", known
	case "java.util.HashMap$Node", "java.util.Hashtable$Entry", "java.util.TreeMap$Entry":
		if o.made != nil {
			return r.entryText(o.made.entries[0], depth)
		}
		return r.entryText(oops.Entry{Key: o.Get("key"), Value: o.Get("value")}, depth)
	case "java.util.concurrent.ConcurrentHashMap$Node":
		return r.entryText(oops.Entry{Key: o.Get("key"), Value: o.Get("val")}, depth)
	}
	if text, known = r.quantityText(o.Object, holder); known {
		return text, true
	}
	return r.collectionText(o, depth)
}

// valueText is String.valueOf.
func (r *request) valueText(v oops.Value, depth int) (text string, known bool) {
	r.fail(v.Err())
	switch v.Type {
	case oops.Reference:
	case oops.Char:
		return string(rune(uint16(v.Bits()))), true
	case oops.Float, oops.Double:
		return floatText(v), true
	default:
		return v.Literal(), true
	}
	o := r.objectIn(v)
	if o.IsNull() {
		return "null", true
	}
	m := r.resolve(o.Klass, "toString", "()Ljava/lang/String;")
	if m == nil || m.code == nil || depth == maxNesting {
		return "", false
	}
	if value, isGetter := getterValue(o, m.code); isGetter {
		return r.valueText(value, depth+1)
	}
	if !isJDKs(m.holder.Klass) {
		return "", false
	}
	return r.toString(r.objectFor(o), m.holder.Name, depth+1)
}

func (r *request) entryText(e oops.Entry, depth int) (text string, known bool) {
	key, keyKnown := r.valueText(e.Key, depth)
	value, valueKnown := r.valueText(e.Value, depth)
	return key + "=" + value, keyKnown && valueKnown
}

func (r *request) collectionText(o object, depth int) (text string, known bool) {
	var items []string
	size, itemKnown, asMap := 0, true, isMap(o)
	known = r.eachEntry(o, 0, func(e oops.Entry) bool {
		if asMap {
			text, itemKnown = r.entryText(e, depth)
		} else {
			text, itemKnown = r.valueText(e.Value, depth)
		}
		items, size = append(items, text), size+len(text)+2
		itemKnown = itemKnown && size <= maxText && r.err == nil
		return itemKnown
	})
	if text = strings.Join(items, ", "); asMap {
		return "{" + text + "}", known && itemKnown
	}
	return "[" + text + "]", known && itemKnown
}

func (r *request) builderText(o oops.Object) (text string, known bool) {
	count, array := r.intIn(o.Get("count")), r.objectIn(o.Get("value"))
	if r.err != nil || array.IsNull() || count < 0 || count > maxText {
		return "", false
	}
	// From JDK 9 the array has bytes: one for each character, or two in the machine's order.
	twoBytes := array.Klass.Element == oops.Byte && r.intIn(o.Get("coder")) != 0
	units := make([]uint16, count)
	for i := 0; i < count && r.err == nil; i++ {
		switch {
		case twoBytes:
			units[i] = uint16(uint8(r.intIn(array.At(2*i)))) | uint16(r.intIn(array.At(2*i+1)))<<8
		case array.Klass.Element == oops.Byte:
			units[i] = uint16(uint8(r.intIn(array.At(i))))
		default:
			units[i] = uint16(r.intIn(array.At(i)))
		}
	}
	return string(utf16.Decode(units)), true
}

func (r *request) throwableText(o oops.Object) (text string, known bool) {
	const throwable = "java.lang.Throwable"
	for _, name := range []string{"getMessage", "getLocalizedMessage"} {
		if m := r.resolve(o.Klass, name, "()Ljava/lang/String;"); m == nil || m.holder.Name != throwable {
			return "", false
		}
	}
	if message := o.GetFrom(throwable, "detailMessage"); !message.IsZero() {
		return o.Klass.Name + ": " + r.textIn(message), true
	}
	return o.Klass.Name, true
}
