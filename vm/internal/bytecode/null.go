package bytecode

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

	cf "example.com/jvmsa/vm/internal/classfile"
)

// maxDetail limits how far back a message follows an expression.
const maxDetail = 5

// A source is the instruction that pushed an operand. A local's is whether it
// still has the value that it came in with.
type source int32

const (
	unknown source = -1 - iota
	untouched
)

type sources struct{ code []byte }

func (s sources) produced(bci int, _ Kind, operand source) source {
	if s.code[bci] == cf.OpCheckcast {
		return operand
	}
	return source(bci)
}
func (sources) stored(source) source { return unknown }
func (sources) caught(int) source    { return unknown }
func (sources) merge(a, b source) source {
	if a != b {
		return unknown
	}
	return a
}

// NullMessage says what the instruction at bci could not do and what was null,
// in HotSpot's words. It is "" for an exception that the program made itself.
func NullMessage(pool *cf.Pool, m *cf.Method, bci int) string {
	e := explainer{pool: pool, method: m, code: m.Code.Bytes}
	action := e.action(bci)
	if action == "" {
		return ""
	}
	entry := make([]source, m.Code.MaxLocals)
	for i := range entry {
		entry[i] = untouched
	}
	e.frames = flow(pool, &m.Code, entry, sources{e.code})
	pops, _ := StackEffect(pool, e.code, bci)
	from := e.operand(bci, pops-1)
	culprit := e.describe(from, maxDetail)
	switch {
	case culprit == "":
		return action
	case isInvoke(e.code[from]):
		return fmt.Sprintf(`%s because the return value of "%s" is null`, action, culprit)
	}
	return fmt.Sprintf(`%s because "%s" is null`, action, culprit)
}

type explainer struct {
	pool   *cf.Pool
	method *cf.Method
	code   []byte
	frames [][]source
}

func isInvoke(op byte) bool { return op >= cf.OpInvokevirtual && op <= cf.OpInvokeinterface }

var arrayNames = [...]string{"int", "long", "float", "double", "object", "byte/boolean", "char", "short"}

func (e *explainer) action(bci int) string {
	switch op := e.code[bci]; {
	case op >= cf.OpIaload && op <= cf.OpSaload:
		return "Cannot load from " + arrayNames[op-cf.OpIaload] + " array"
	case op >= cf.OpIastore && op <= cf.OpSastore:
		return "Cannot store to " + arrayNames[op-cf.OpIastore] + " array"
	case op == cf.OpArraylength:
		return "Cannot read the array length"
	case op == cf.OpAthrow:
		return "Cannot throw exception"
	case op == cf.OpMonitorenter:
		return "Cannot enter synchronized block"
	case op == cf.OpMonitorexit:
		return "Cannot exit synchronized block"
	case op == cf.OpGetfield:
		return `Cannot read field "` + e.memberName(bci) + `"`
	case op == cf.OpPutfield:
		return `Cannot assign field "` + e.memberName(bci) + `"`
	case isInvoke(op) && op != cf.OpInvokestatic && e.memberName(bci) != cf.ConstructorName:
		return `Cannot invoke "` + e.methodName(bci) + `"`
	}
	return ""
}

func (e *explainer) operand(bci, depth int) source {
	frame := e.frames[bci]
	return frame[len(frame)-1-depth]
}

// describe returns the expression that ends at an instruction, or "".
func (e *explainer) describe(from source, detail int) string {
	if from < 0 || detail == 0 {
		return ""
	}
	bci := int(from)
	if access, kind, slot := LocalAccess(e.code, bci); access == Load && (kind == Int || kind == Reference) {
		return e.localName(bci, slot)
	}
	switch op := e.code[bci]; {
	case op == cf.OpAconstNull:
		return "null"
	case op >= cf.OpIconstM1 && op <= cf.OpIconst5:
		return strconv.Itoa(int(op) - cf.OpIconst0)
	case op == cf.OpBipush:
		return strconv.Itoa(int(int8(e.code[bci+1])))
	case op == cf.OpSipush:
		return strconv.Itoa(int(int16(binary.BigEndian.Uint16(e.code[bci+1:]))))
	case op == cf.OpIaload || op == cf.OpAaload:
		return orDots(e.describe(e.operand(bci, 1), detail-1)) + "[" + orDots(e.describe(e.operand(bci, 0), detail)) + "]"
	case op == cf.OpGetstatic:
		return e.className(bci) + "." + e.memberName(bci)
	case op == cf.OpGetfield:
		if owner := e.describe(e.operand(bci, 0), detail-1); owner != "" {
			return owner + "." + e.memberName(bci)
		}
		return e.memberName(bci)
	case isInvoke(op):
		return e.methodName(bci)
	}
	return ""
}

func orDots(expression string) string {
	if expression == "" {
		return "..."
	}
	return expression
}

func (e *explainer) localName(bci, slot int) string {
	locals := e.method.Code.Locals
	for i := range locals.Len() {
		if l := locals.At(i); int(l.Slot) == slot && bci >= int(l.Start) && bci <= int(l.Start)+int(l.Length) {
			return e.pool.UTF8(l.Name)
		}
	}
	if e.frames[bci][slot] == untouched {
		next, position := 0, 0
		if !e.method.Flags.Has(cf.Static) {
			next++
		}
		if slot < next {
			return "this"
		}
		for parameter := range cf.ParameterTypes(e.method.Descriptor) {
			if position, next = position+1, next+cf.Slots(parameter); slot < next {
				return fmt.Sprintf("<parameter%d>", position)
			}
		}
	}
	return fmt.Sprintf("<local%d>", slot)
}

func (e *explainer) memberName(bci int) string {
	_, name, _ := e.pool.Ref(PoolIndex(e.code, bci))
	return name
}

func (e *explainer) className(bci int) string {
	class, _, _ := e.pool.Ref(PoolIndex(e.code, bci))
	name := cf.ExternalName(e.pool.ClassName(class))
	if name == "java.lang.Object" || name == "java.lang.String" {
		return strings.TrimPrefix(name, "java.lang.")
	}
	return name
}

func (e *explainer) methodName(bci int) string {
	_, name, descriptor := e.pool.Ref(PoolIndex(e.code, bci))
	var parameters []string
	for parameter := range cf.ParameterTypes(descriptor) {
		text := cf.SourceType(parameter)
		if strings.HasPrefix(text, "java.lang.Object") || strings.HasPrefix(text, "java.lang.String") {
			text = strings.TrimPrefix(text, "java.lang.")
		}
		parameters = append(parameters, text)
	}
	return e.className(bci) + "." + name + "(" + strings.Join(parameters, ", ") + ")"
}
