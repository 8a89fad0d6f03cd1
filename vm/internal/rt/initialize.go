package rt

import (
	"fmt"
	"slices"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
)

// Link verifies a class and its supertypes.
func (t *Thread) Link(c *meta.Class) {
	if c.State() >= layout.Linked {
		return
	}
	if c.Super != nil {
		t.Link(c.Super)
	}
	for _, super := range c.Interfaces {
		t.Link(super)
	}
	t.verifyIfAsked(c)
	if !c.IsInterface() && c.Super != nil {
		for i, super := range c.Super.Vtable {
			t.constrainOverride(c, c.Vtable[i], super)
		}
	}
	c.InitLock.Lock()
	defer c.InitLock.Unlock()
	k := c.Klass.Instance()
	k.State = max(k.State, layout.Linked)
}

// Initialize returns once a class is initialised, or is being initialised by this thread.
func (t *Thread) Initialize(c *meta.Class) {
	if c.Initialized() {
		return
	}
	t.RequireJava()
	t.Link(c)
	if !t.claimInitialization(c) {
		return
	}
	defer t.Release(t.Mark())
	var byInitializer bool
	thrown := t.Try(func() {
		t.setConstantValues(c)
		if !c.IsInterface() && c.Super != nil {
			t.Initialize(c.Super)
			t.initializeInterfaces(c)
		}
		byInitializer = true
		if initializer := c.DeclaredMethod(classfile.InitializerName, "()V"); initializer != nil && initializer.IsStatic() {
			t.Call(initializer)
		}
	})
	if thrown == obj.Null {
		finishInitialization(c, layout.FullyInitialized)
		if t.VM.Compiler != nil {
			t.VM.Compiler.Initialized(t, c)
		}
		return
	}
	t.Try(func() { c.InitError = c.Loader.Keep(t.summarizeFailure(thrown)) }) // without memory, the cause goes unsaid
	finishInitialization(c, layout.InitializationError)
	if byInitializer && !t.IsA(thrown, "java/lang/Error") {
		thrown = t.Construct(ExceptionInInitializerError, "(Ljava/lang/Throwable;)V", thrown.Value())
	}
	t.ThrowRef(thrown)
}

// claimInitialization waits for any other initialising thread, and reports whether this one must run the initialiser.
func (t *Thread) claimInitialization(c *meta.Class) bool {
	k := c.Klass.Instance()
	c.InitLock.Lock()
	state, owner, done := k.State, k.InitThread, c.InitDone
	if state == layout.Linked {
		k.State, k.InitThread, c.InitDone = layout.BeingInitialized, t.Java, make(chan struct{})
	}
	c.InitLock.Unlock()
	if state == layout.BeingInitialized && owner != t.Java {
		t.Java.AwaitedClass = c.Klass
		t.Block(func() { <-done })
		t.Java.AwaitedClass, state = nil, k.State
	}
	if state == layout.InitializationError {
		t.throwWithCause(NoClassDefFoundError, "Could not initialize class "+c.ExternalName(), c.InitError)
	}
	return state == layout.Linked
}

func finishInitialization(c *meta.Class, state layout.ClassState) {
	c.InitLock.Lock()
	defer c.InitLock.Unlock()
	k := c.Klass.Instance()
	k.State, k.InitThread = state, nil
	close(c.InitDone)
}

// initializeInterfaces covers the superinterfaces that declare a default method.
func (t *Thread) initializeInterfaces(c *meta.Class) {
	for _, super := range c.Interfaces {
		t.initializeInterfaces(super)
		if !super.Initialized() && slices.ContainsFunc(super.Methods, func(m *meta.Method) bool {
			return !m.IsAbstract() && !m.IsStatic()
		}) {
			t.Initialize(super)
		}
	}
}

func (t *Thread) setConstantValues(c *meta.Class) {
	for _, f := range c.Fields {
		if f.IsStatic() && f.File.ConstantValue != 0 {
			f.Set(obj.Null, t.Literal(&f.Pool.File.Pool, f.File.ConstantValue))
		}
	}
}

// summarizeFailure makes the cause that later users of a failed class are given.
func (t *Thread) summarizeFailure(thrown obj.Ref) obj.Ref {
	known := &t.VM.Known
	text := meta.TypeOf(thrown).ExternalName()
	if message := known.ThrowableMessage.Get(t, thrown).Ref(); message != obj.Null {
		text += ": " + obj.StringOf(message)
	}
	summary := t.NewThrowable(ExceptionInInitializerError, fmt.Sprintf("Exception %s [in thread \"%s\"]", text, t.Name()))
	for _, f := range []*meta.Field{known.ThrowableBacktrace, known.ThrowableDepth} {
		f.Set(summary, f.Get(t, thrown))
	}
	return summary
}

// Literal returns a number or a string of a constant pool.
func (t *Thread) Literal(pool *classfile.Pool, index classfile.Index) obj.Value {
	switch pool.Tag(index) {
	case classfile.TagInteger:
		return obj.Int(pool.Int(index))
	case classfile.TagFloat:
		return obj.Value(uint32(pool.Int(index)))
	case classfile.TagString:
		return t.Intern(pool.Text(index)).Value()
	}
	return obj.Long(pool.Long(index))
}
