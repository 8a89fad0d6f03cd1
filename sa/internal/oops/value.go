package oops

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"unicode/utf16"

	"example.com/jvmsa/sa/debugger"
)

// maxText is the most characters that Text returns.
const maxText = 1 << 20

// A Value is what a field or element holds, or why that could not be read.
// Steps can be chained: an error, like null, passes through to the end.
type Value struct {
	Type   BasicType
	bits   uint64
	object Object
	err    error
}

// Primitive makes a value from its bits.
func Primitive(t BasicType, bits uint64) Value { return Value{Type: t, bits: bits} }

// ValueOf makes a value from the outcome of reading a reference.
func ValueOf(o Object, err error) Value { return Value{Type: Reference, object: o, err: err} }

// Unreadable makes a value that could not be read.
func Unreadable(err error) Value { return Value{err: err} }

// Err reports why there is no value.
func (v Value) Err() error { return v.err }

// Object returns a reference's target.
func (v Value) Object() (Object, error) {
	if v.err == nil && v.Type != Reference {
		return Object{}, debugger.Errorf(debugger.NotFound, "a value of type %v is not an object", v.Type)
	}
	return v.object, v.err
}

// Get reads a field of a reference's target.
func (v Value) Get(name string) Value {
	o, err := v.Object()
	if err != nil {
		return Value{err: err}
	}
	return o.Get(name)
}

// Int returns an integral value or a boolean as a number. For null it is 0.
func (v Value) Int() (int, error) {
	switch v.Type {
	case Byte:
		return int(int8(v.bits)), v.err
	case Short:
		return int(int16(v.bits)), v.err
	case Int:
		return int(int32(v.bits)), v.err
	}
	return int(v.bits), v.err
}

// Bits returns a primitive value's. Those beyond the width of its type mean nothing.
func (v Value) Bits() uint64 { return v.bits }

// Float returns a float or a double. A float has the value that its shortest spelling has, so 0.1f is 0.1.
func (v Value) Float() (float64, error) {
	if v.Type == Float {
		f, _ := strconv.ParseFloat(v.Literal(), 64) // it reads all that Literal writes
		return f, v.err
	}
	return math.Float64frombits(v.bits), v.err
}

// IsZero reports whether a value is null, or has no bit set within the width of its type.
func (v Value) IsZero() bool {
	bits := v.bits
	if !v.Type.IsWide() {
		bits = uint64(uint32(bits))
	}
	return v.err == nil && bits == 0 && v.object.IsNull()
}

// Bool reports whether a value is not zero.
func (v Value) Bool() (bool, error) { return v.bits != 0, v.err }

// Text returns the characters of a String or a char array, and "" for null.
func (v Value) Text() (string, error) {
	o, err := v.Object()
	if err != nil {
		return "", err
	}
	text, _, err := o.Text(maxText)
	return text, err
}

// Literal formats a primitive value. A char is in quotes.
func (v Value) Literal() string {
	switch v.Type {
	case Boolean:
		return strconv.FormatBool(uint8(v.bits) != 0)
	case Char:
		if r := rune(uint16(v.bits)); !utf16.IsSurrogate(r) {
			return strconv.QuoteRune(r)
		}
		return fmt.Sprintf(`'\u%04x'`, uint16(v.bits))
	case Float:
		return formatFloat(float64(math.Float32frombits(uint32(v.bits))), 32)
	case Double:
		return formatFloat(math.Float64frombits(v.bits), 64)
	}
	n, _ := v.Int()
	return strconv.Itoa(n)
}

func formatFloat(f float64, bitSize int) string {
	switch {
	case math.IsInf(f, 1):
		return "Infinity"
	case math.IsInf(f, -1):
		return "-Infinity"
	}
	return strconv.FormatFloat(f, 'g', -1, bitSize)
}

// Text returns at most limit UTF-16 units of a String or a char array, and how many there are in all.
func (o Object) Text(limit int) (text string, length int, err error) {
	if o.IsNull() {
		return "", 0, nil
	}
	array, wide := o, true
	if o.Klass.Element != Char {
		if array, err = o.GetFrom("java.lang.String", "value").Object(); err != nil {
			return "", 0, err
		}
	}
	if length, err = array.Length(); err != nil {
		return "", 0, err
	}
	// Up to JDK 6, strings share their arrays.
	if array != o && o.Klass.u.Store != nil && o.Has("offset") {
		return o.sharedText(array, limit)
	}
	if array.Klass.Element == Byte {
		if wide, err = o.Get("coder").Bool(); err != nil {
			return "", 0, err
		}
		if wide {
			length, limit = length/2, limit*2
		}
	}
	data, err := array.Elements(limit)
	if wide {
		return string(utf16.Decode(shorts(data))), length, err
	}
	latin1 := make([]rune, len(data))
	for i, b := range data {
		latin1[i] = rune(b)
	}
	return string(latin1), length, err
}

func (o Object) sharedText(array Object, limit int) (text string, length int, err error) {
	start, err1 := o.Get("offset").Int()
	length, err2 := o.Get("count").Int()
	data, err3 := array.Elements(max(0, start+min(length, limit)))
	units := shorts(data)
	return string(utf16.Decode(units[max(0, min(start, len(units))):])), length, cmp.Or(err1, err2, err3)
}
