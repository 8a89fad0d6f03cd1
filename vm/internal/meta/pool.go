package meta

import (
	"sync"
	"sync/atomic"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/obj"
)

// A PendingConstant is a dynamic constant whose arguments a thread is resolving.
type PendingConstant struct {
	Pool  *Pool
	Index classfile.Index
}

// A Pool is a class file, with what its symbolic references have been resolved to.
type Pool struct {
	Class *Class
	File  *classfile.Class
	// Resolved is by constant pool index, and CallSites has the linked invokedynamic instructions by Location.
	Resolved  []atomic.Pointer[Resolution]
	CallSites sync.Map
}

func newPool(c *Class, file *classfile.Class) *Pool {
	return &Pool{Class: c, File: file, Resolved: make([]atomic.Pointer[Resolution], file.Pool.Len())}
}

// ResolvedClass returns what a Class entry has been resolved to, or nil.
func (p *Pool) ResolvedClass(index classfile.Index) *Class {
	if outcome := p.Resolved[index].Load(); outcome != nil {
		return outcome.Class
	}
	return nil
}

// A Resolution is the lasting outcome of resolving a symbolic reference.
type Resolution struct {
	Class    *Class
	Field    *Field
	Method   *Method
	Appendix obj.Ref // the extra argument of a method handle call
	Constant obj.Value
	Failure  obj.Ref
}

// SourceFile returns the name of the source file, or "".
func (p *Pool) SourceFile() string { return p.File.Pool.UTF8(p.File.SourceFile) }
