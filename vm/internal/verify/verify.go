// Package verify proves that a class's bytecode is type-safe: by its stack maps
// from version 50 on, and by inference before that.
package verify

import (
	"errors"
	"fmt"

	cf "example.com/jvmsa/vm/internal/classfile"
)

// A Hierarchy finds classes as the loader of the class being verified does.
type Hierarchy interface {
	// Load gives the class being verified for that class's own name.
	Load(name string) (Type, error)
}

// A Type is a loaded class or interface.
type Type interface {
	Name() string
	IsInterface() bool
	// Super is nil for java/lang/Object.
	Super() Type
	// ProtectedElsewhere reports whether looking up a member in this class finds a
	// protected one, declared outside the runtime package of the class being verified.
	ProtectedElsewhere(name, descriptor string) bool
}

// Class verifies every method. The error is a *classfile.Error or one from Load.
func Class(class *cf.Class, hierarchy Hierarchy) error {
	if class.Major >= cf.Java6 {
		err := verifyMethods(class, hierarchy, (*verifier).checkTypes)
		// Version 50 may lack stack maps, or have wrong ones.
		if refused := (*cf.Error)(nil); class.Major > cf.Java6 || !errors.As(err, &refused) {
			return err
		}
	}
	return verifyMethods(class, hierarchy, (*verifier).inferTypes)
}

// A refusal carries an error up to verifyMethods as a panic.
type refusal struct{ error }

func verifyMethods(class *cf.Class, hierarchy Hierarchy, strategy func(*verifier)) (err error) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case refusal:
			err = problem.error
		default:
			panic(problem)
		}
	}()
	v := verifier{class: class, pool: &class.Pool, hierarchy: hierarchy}
	for i := range class.Methods {
		if m := &class.Methods[i]; m.Code.Bytes != nil {
			v.method, v.code, v.bci = m, m.Code.Bytes, 0
			v.checkStructure()
			strategy(&v)
		}
	}
	return nil
}

type verifier struct {
	class     *cf.Class
	pool      *cf.Pool
	hierarchy Hierarchy

	method *cf.Method
	code   []byte
	starts []bool
	bci    int
	frame
}

func (v *verifier) fail(format string, args ...any) {
	panic(refusal{&cf.Error{Class: cf.VerifyError, Message: fmt.Sprintf(
		"%s\nException Details:\n  Location:\n    %s.%s%s @%d: %s\n",
		fmt.Sprintf(format, args...), v.class.Name, v.method.Name, v.method.Descriptor, v.bci, cf.Opcode(v.code[v.bci]))}})
}

func (v *verifier) failFormat(problem string) {
	panic(refusal{&cf.Error{Class: cf.ClassFormatError, Message: fmt.Sprintf(
		"%s in method '%s'", problem, cf.SourceMethod(v.class.Name, v.method.Name, v.method.Descriptor))}})
}

func (v *verifier) isInstruction(bci int) bool { return bci >= 0 && bci < len(v.code) && v.starts[bci] }

func (v *verifier) checkStructure() {
	var bad int
	if v.starts, bad = cf.Boundaries(v.code); bad >= 0 {
		v.bci = bad
		v.fail("Bad instruction")
	}
	for _, h := range v.method.Code.Handlers {
		if !v.isInstruction(int(h.Start)) || !v.isInstruction(int(h.Target)) ||
			int(h.End) != len(v.code) && !v.isInstruction(int(h.End)) {
			v.failFormat("Illegal exception table range or handler")
		}
		if !v.assignable(v.caughtBy(h), throwable) {
			v.fail("Catch type is not a subclass of Throwable in exception handler %d", h.Target)
		}
	}
	if v.class.Major < cf.Java6 {
		return
	}
	for i := range v.method.Code.Locals.Len() {
		local := v.method.Code.Locals.At(i)
		if end := int(local.Start) + int(local.Length); !v.isInstruction(int(local.Start)) ||
			end != len(v.code) && !v.isInstruction(end) {
			v.failFormat("Illegal local variable table range")
		}
	}
}

func (v *verifier) caughtBy(h cf.Handler) value {
	if h.CatchType == 0 {
		return throwable
	}
	return object(v.pool.ClassName(h.CatchType))
}
