package query

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"example.com/jvmsa/sa/internal/inspect"
	"example.com/jvmsa/sa/internal/oops"
)

// An Object stands in an expression for one that is no plain value. Unlike an oops.Object, it has no methods to call.
type Object oops.Object

// longestText is more characters than any string has.
const longestText = math.MaxInt32

// fromJava gives the language's own value for a primitive, a string, a box or an enum.
func fromJava(v oops.Value) (any, error) {
	switch v.Type {
	case oops.Boolean:
		return v.Bool()
	case oops.Char:
		code, err := v.Int()
		return string(rune(code)), err
	case oops.Float, oops.Double:
		return v.Float()
	case oops.Byte, oops.Short, oops.Int, oops.Long:
		return v.Int()
	}
	o, err := v.Object()
	switch {
	case o.IsNull():
		return nil, err
	case o.Klass.Name == "java.lang.String":
		text, _, err := o.Text(longestText)
		return text, err
	case inspect.IsBox(o.Klass):
		return fromJava(o.Get("value"))
	case o.Is("java.lang.Enum"):
		return o.GetFrom("java.lang.Enum", "name").Text()
	}
	return Object(o), nil
}

// A Result is the value of an expression. The zero value is null.
type Result struct{ value any }

// IsNull reports whether there is no value.
func (r Result) IsNull() bool { return r.value == nil }

// Bool also reports whether the result is one.
func (r Result) Bool() (value, isBool bool) {
	value, isBool = r.value.(bool)
	return value, isBool
}

// Object returns null for a plain value.
func (r Result) Object() oops.Object {
	o, _ := r.value.(Object)
	return oops.Object(o)
}

// Type is Java's name for it, or "list" for one that the expression made.
func (r Result) Type() string {
	switch v := r.value.(type) {
	case nil:
		return "null"
	case bool:
		return "boolean"
	case int:
		return "long"
	case float64:
		return "double"
	case string:
		return "java.lang.String"
	case Object:
		return v.Klass.Name
	}
	return "list"
}

// String gives a string without quotes, and an object by its identity.
func (r Result) String() string {
	switch v := r.value.(type) {
	case nil:
		return "null"
	case string:
		return v
	case int:
		return strconv.Itoa(v)
	case Object:
		return inspect.Brief(oops.ValueOf(oops.Object(v), nil), -1)
	case []any:
		items := make([]string, len(v))
		for i, item := range v {
			items[i] = Result{item}.String()
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	return fmt.Sprint(r.value)
}

func (r Result) number() (n float64, isNumber bool) {
	if whole, isWhole := r.value.(int); isWhole {
		return float64(whole), true
	}
	n, isNumber = r.value.(float64)
	return n, isNumber
}

// Compare puts numbers first, from the largest, then all else by its text, and null last.
func (r Result) Compare(other Result) int {
	a, aIsWhole := r.value.(int)
	b, bIsWhole := other.value.(int)
	if aIsWhole && bIsWhole {
		return cmp.Compare(b, a)
	}
	x, _ := r.number()
	y, _ := other.number()
	if order := cmp.Or(cmp.Compare(r.rank(), other.rank()), cmp.Compare(y, x)); order != 0 {
		return order
	}
	return strings.Compare(r.String(), other.String())
}

func (r Result) rank() int {
	if _, isNumber := r.number(); isNumber {
		return 0
	}
	if r.IsNull() {
		return 2
	}
	return 1
}

// A Sum is exact for whole numbers, however large it grows. The zero value is 0.
type Sum struct {
	recent int64
	// carried has what would have made recent overflow.
	carried  *big.Int
	fraction float64
}

// Add reports whether the result is a number.
func (s *Sum) Add(r Result) bool {
	switch v := r.value.(type) {
	case int:
		s.addWhole(int64(v))
	case float64:
		s.fraction += v
	default:
		return false
	}
	return true
}

func (s *Sum) addWhole(n int64) {
	if total := s.recent + n; (total > s.recent) == (n > 0) {
		s.recent = total
	} else {
		s.carried, s.recent = s.whole(), n
	}
}

func (s *Sum) whole() *big.Int {
	total := big.NewInt(s.recent)
	return total.Add(total, cmp.Or(s.carried, new(big.Int)))
}

// Merge adds another sum.
func (s *Sum) Merge(other Sum) {
	total := s.whole()
	*s = Sum{carried: total.Add(total, other.whole()), fraction: s.fraction + other.fraction}
}

// Float may be rounded.
func (s *Sum) Float() float64 {
	whole, _ := s.whole().Float64()
	return whole + s.fraction
}

// String is a number as JSON has them, unless the sum is not finite.
func (s *Sum) String() string {
	if s.fraction == 0 {
		return s.whole().String()
	}
	// Goroutines add in any order, which would show in the last digits.
	const sureDigits = 12
	return strconv.FormatFloat(s.Float(), 'g', sureDigits, 64)
}
