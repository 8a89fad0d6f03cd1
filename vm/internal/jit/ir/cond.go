package ir

// A Cond is a test of one or two values.
type Cond uint8

// The conditions. The first six are in the order of the bytecodes, and each odd one is the opposite of the one before.
const (
	Equal Cond = iota
	NotEqual
	Less
	GreaterEqual
	Greater
	LessEqual
	Below // unsigned
	AboveEqual
	InstanceOf // of the node's Class; Aux is a class that is known to pass, or 0
	NotInstanceOf
	Castable // null, or InstanceOf
	NotCastable
	Storable // the second can be an element of the first
	NotStorable
)

// Not returns the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }

// Mirrored returns one of the first six conditions as it is with its operands swapped.
func (c Cond) Mirrored() Cond {
	return [...]Cond{Equal, NotEqual, Greater, LessEqual, Less, GreaterEqual}[c]
}

// Holds evaluates one of the first six conditions, given the sign of a comparison.
func (c Cond) Holds(order int) bool {
	return [...]bool{order == 0, order != 0, order < 0, order >= 0, order > 0, order <= 0}[c]
}

var condNames = [...]string{
	"==", "!=", "<", ">=", ">", "<=", "below", "!below",
	"instanceof", "!instanceof", "castable", "!castable", "storable", "!storable",
}

func (c Cond) String() string { return condNames[c] }
