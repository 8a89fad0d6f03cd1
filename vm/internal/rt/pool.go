package rt

import (
	"sync"
	"sync/atomic"

	"example.com/jvmsa/vm/internal/classfile"
)

// A Pool is a class file, with what its symbolic references have been resolved to.
type Pool struct {
	Class *Class
	File  *classfile.Class
	// Resolved is by constant pool index, and CallSites has the linked invokedynamic instructions by Location.
	Resolved  []atomic.Pointer[resolution]
	CallSites sync.Map
}

func newPool(c *Class, file *classfile.Class) *Pool {
	return &Pool{Class: c, File: file, Resolved: make([]atomic.Pointer[resolution], file.Pool.Len())}
}

// ResolvedClass returns what a Class entry has been resolved to, or nil.
func (p *Pool) ResolvedClass(index classfile.Index) *Class {
	if outcome := p.Resolved[index].Load(); outcome != nil {
		return outcome.class
	}
	return nil
}
