package ir

// An Op is what a node does.
type Op uint8

// The operations.
const (
	Const  Op = iota // a Reference is null
	Object           // a constant one
	Thread           // the running thread's address
	// Virtual is an object that was never made, and appears only in states. Its arguments are its Fields.
	Virtual
	Param
	Phi

	Add
	Sub
	Mul
	Div // of integers, by anything but 0
	Rem
	And
	Or
	Xor
	Shl
	Shr
	Ushr
	Rotate // to the left, by a constant
	Neg
	Abs // of floating point
	Min // of integers
	Max
	MulHigh
	Sqrt
	Round
	PopCount
	LeadingZeros
	TrailingZeros
	ReverseBytes
	Convert     // to the node's kind, or if Memory is set to that smaller integer
	Reinterpret // the same bits
	Compare     // -1, 0 or 1
	Test        // 1 if Cond holds, else 0
	Select      // the third argument if Cond holds of the first two, else the fourth
	Counter     // only in a Kernel

	Load // from Args[0] + Args[1]<<Shift + Aux; there may be no index
	OrderedLoad
	Store           // the value follows the address
	CompareExchange // the expected and the new value follow; gives the old
	Exchange
	ExchangeAdd
	Fence
	Routine
	Vector // runs its Kernel

	Guard   // makes its Request unless Cond holds
	Runtime // makes its Request with any argument, and goes on
	New
	NewArray
	Box // of the first argument, unless it is in the cache that follows with its length
	Lock
	Unlock
	Poll
	Call // of Method by Dispatch, or without a Method of the last argument

	Goto
	If
	Return
	Exit // makes its Request and does not come back

	opCount
)

// A Property is something that passes need to know of an operation.
type Property uint16

// The properties.
const (
	Constant   Property = 1 << iota // it can be made anywhere, and so is in no block
	Cheap                           // on integers, it costs less than a branch, and cannot fail
	Commutes                        // its two arguments can change places
	Shifts                          // its second argument is an Int that counts bits
	Uniform                         // its arguments have its own kind
	Tests                           // it has a Cond
	Accesses                        // it has a Memory
	Effect                          // it stays where it is, even if its value is not used
	Clobbers                        // it may change any memory, unless its Alias is narrowed
	HasState                        // the runtime may look at the frame, or take it over
	Requests                        // it has a Request
	MayCollect                      // objects may move and grow old
	Calls                           // it takes the registers that a callee may use
	EndsBlock

	stops = Effect | HasState | MayCollect
)

// An operation describes an Op.
type operation struct {
	name        string
	least, most int // arguments
	properties  Property
	aux         string // what Aux means. Where this is empty, it is 0
}

const many = 1 << 16

var operations = [opCount]operation{
	Const:   {"const", 0, 0, Constant, "bits"},
	Object:  {"object", 0, 0, Constant, "handle"},
	Thread:  {"thread", 0, 0, Constant, ""},
	Virtual: {"virtual", 0, many, 0, "identity"},
	Param:   {"param", 0, 0, 0, "position"},
	Phi:     {"phi", 1, many, Uniform, ""},

	Add:           {"add", 2, 2, Cheap | Uniform | Commutes, ""},
	Sub:           {"sub", 2, 2, Cheap | Uniform, ""},
	Mul:           {"mul", 2, 2, Cheap | Uniform | Commutes, ""},
	Div:           {"div", 2, 2, Uniform, ""},
	Rem:           {"rem", 2, 2, Uniform, ""},
	And:           {"and", 2, 2, Cheap | Uniform | Commutes, ""},
	Or:            {"or", 2, 2, Cheap | Uniform | Commutes, ""},
	Xor:           {"xor", 2, 2, Cheap | Uniform | Commutes, ""},
	Shl:           {"shl", 2, 2, Cheap | Shifts, ""},
	Shr:           {"shr", 2, 2, Cheap | Shifts, ""},
	Ushr:          {"ushr", 2, 2, Cheap | Shifts, ""},
	Rotate:        {"rotate", 2, 2, Cheap | Shifts, ""},
	Neg:           {"neg", 1, 1, Cheap | Uniform, ""},
	Abs:           {"abs", 1, 1, Uniform, ""},
	Min:           {"min", 2, 2, Cheap | Uniform | Commutes, ""},
	Max:           {"max", 2, 2, Cheap | Uniform | Commutes, ""},
	MulHigh:       {"mulhigh", 2, 2, Uniform | Commutes, "unsigned"},
	Sqrt:          {"sqrt", 1, 1, Uniform, ""},
	Round:         {"round", 1, 1, Uniform, "mode"},
	PopCount:      {"popcount", 1, 1, 0, ""},
	LeadingZeros:  {"leadingzeros", 1, 1, 0, ""},
	TrailingZeros: {"trailingzeros", 1, 1, 0, ""},
	ReverseBytes:  {"reversebytes", 1, 1, Uniform, ""},
	Convert:       {"convert", 1, 1, Cheap, ""},
	Reinterpret:   {"reinterpret", 1, 1, 0, ""},
	Compare:       {"compare", 2, 2, 0, "ifNaN"},
	Test:          {"test", 1, 2, Cheap | Tests, condAux},
	Select:        {"select", 4, 4, Cheap | Tests, ""},
	Counter:       {"counter", 0, 0, 0, ""},

	Load:            {"load", 1, 2, Accesses, "offset"},
	OrderedLoad:     {"orderedload", 1, 2, Accesses | Effect | Clobbers, "offset"},
	Store:           {"store", 2, 3, Accesses | Effect | Clobbers, "offset"},
	CompareExchange: {"compareexchange", 3, 4, Accesses | Effect | Clobbers, "offset"},
	Exchange:        {"exchange", 2, 3, Accesses | Effect | Clobbers, "offset"},
	ExchangeAdd:     {"exchangeadd", 2, 3, Accesses | Effect | Clobbers, "offset"},
	Fence:           {"fence", 0, 0, Effect | Clobbers, "processor"},
	Routine:         {"routine", 0, many, Effect | Calls, ""},
	Vector:          {"vector", 1, many, Effect | Clobbers, ""},

	Guard:    {"guard", 1, 2, Tests | Effect | HasState | Requests, condAux},
	Runtime:  {"runtime", 0, 1, stops | Clobbers | Requests, ""},
	New:      {"new", 0, 0, stops, ""},
	NewArray: {"newarray", 1, 1, stops, ""},
	Box:      {"box", 3, 3, stops, "offset"},
	Lock:     {"lock", 1, 1, stops | Clobbers, ""},
	Unlock:   {"unlock", 1, 1, stops, ""},
	Poll:     {"poll", 0, 0, stops, ""},
	Call:     {"call", 0, many, stops | Clobbers | Calls, ""},

	Goto:   {"goto", 0, 0, Effect | EndsBlock, ""},
	If:     {"if", 1, 2, Tests | Effect | EndsBlock, condAux},
	Return: {"return", 0, 1, Effect | EndsBlock, ""},
	Exit:   {"exit", 0, 1, stops | Requests | EndsBlock, ""},
}

// condAux is, for floating point, the order that NaN has; and for a type, a class that is known to pass.
const condAux = "hint"

// Is reports whether the operation has any of some properties.
func (op Op) Is(properties Property) bool { return operations[op].properties&properties != 0 }

func (op Op) String() string { return operations[op].name }
