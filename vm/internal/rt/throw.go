package rt

import (
	"fmt"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
)

// Throwables that the VM makes.
const (
	AbstractMethodError            = "java/lang/AbstractMethodError"
	ArithmeticException            = "java/lang/ArithmeticException"
	ArrayIndexOutOfBoundsException = "java/lang/ArrayIndexOutOfBoundsException"
	ArrayStoreException            = "java/lang/ArrayStoreException"
	ClassCastException             = "java/lang/ClassCastException"
	ClassCircularityError          = "java/lang/ClassCircularityError"
	ClassNotFoundException         = "java/lang/ClassNotFoundException"
	CloneNotSupportedException     = "java/lang/CloneNotSupportedException"
	ExceptionInInitializerError    = "java/lang/ExceptionInInitializerError"
	IllegalAccessError             = "java/lang/IllegalAccessError"
	IllegalArgumentException       = "java/lang/IllegalArgumentException"
	IllegalMonitorStateException   = "java/lang/IllegalMonitorStateException"
	IllegalStateException          = "java/lang/IllegalStateException"
	IncompatibleClassChangeError   = "java/lang/IncompatibleClassChangeError"
	IndexOutOfBoundsException      = "java/lang/IndexOutOfBoundsException"
	InstantiationError             = "java/lang/InstantiationError"
	InternalError                  = "java/lang/InternalError"
	InterruptedException           = "java/lang/InterruptedException"
	LinkageError                   = "java/lang/LinkageError"
	NegativeArraySizeException     = "java/lang/NegativeArraySizeException"
	NoClassDefFoundError           = "java/lang/NoClassDefFoundError"
	NoSuchFieldError               = "java/lang/NoSuchFieldError"
	NoSuchMethodError              = "java/lang/NoSuchMethodError"
	NullPointerException           = "java/lang/NullPointerException"
	OutOfMemoryError               = "java/lang/OutOfMemoryError"
	StackOverflowError             = "java/lang/StackOverflowError"
	UnsatisfiedLinkError           = "java/lang/UnsatisfiedLinkError"
	UnsupportedOperationException  = "java/lang/UnsupportedOperationException"
)

// Thrown is the panic of a Java exception. The exception itself is in the thread.
type Thrown struct{}

// Throw throws a new throwable of a boot class. An empty format means no message.
func (t *Thread) Throw(className, format string, args ...any) {
	t.ThrowRef(t.NewThrowable(className, fmt.Sprintf(format, args...)))
}

// ThrowRef throws a throwable.
func (t *Thread) ThrowRef(throwable obj.Ref) {
	t.RequireJava()
	t.Java.Exception = throwable.Oop()
	panic(Thrown{})
}

// NewThrowable constructs a throwable of a boot class.
func (t *Thread) NewThrowable(className, message string) obj.Ref {
	t.RequireJava()
	if t.VM.Known.Throwable == nil {
		panic(classfile.ExternalName(className) + " before the class library can throw it: " + message)
	}
	if message == "" {
		return t.Construct(className, "()V")
	}
	return t.Construct(className, "(Ljava/lang/String;)V", t.NewString(message).Value())
}

func (t *Thread) throwWithCause(className, message string, cause obj.Ref) {
	throwable := t.NewThrowable(className, message)
	t.VM.Known.ThrowableCause.Set(throwable, cause.Value())
	t.ThrowRef(throwable)
}

// ThrowStackOverflow makes its error without running Java code, for which there is no room.
func (t *Thread) ThrowStackOverflow() {
	overflow := t.New(t.BootClass(StackOverflowError))
	t.FillInStackTrace(overflow)
	t.ThrowRef(overflow)
}

// Try returns what f throws, or Null.
func (t *Thread) Try(f func()) (thrown obj.Ref) {
	floor := t.handleFloor
	defer func() {
		if t.Caught(recover()) {
			t.handleFloor = floor
			thrown, t.Java.Exception = t.Local(t.Java.Exception), 0
		}
	}()
	f()
	return obj.Null
}

// Caught reports whether the result of recover is a Java exception, which the thread then has. Any other panic goes on.
func (t *Thread) Caught(recovered any) bool {
	switch recovered.(type) {
	case nil:
		return false
	case Thrown:
	case interface{ Addr() uintptr }: // SIGBUS, as in a mapped file that has been truncated
		t.Java.Exception = t.Try(func() {
			t.Throw(InternalError, "a fault occurred in an unsafe memory access operation")
		}).Oop()
	default:
		panic(recovered)
	}
	return true
}

// Pending returns the exception that waits for native code to return.
func (t *Thread) Pending() obj.Ref { return t.Local(t.Java.Pending) }

// SetPending replaces that exception.
func (t *Thread) SetPending(throwable obj.Ref) { t.Java.Pending = throwable.Oop() }

func (t *Thread) ThrowNoSuchMethod(c *meta.Class, name, descriptor string) {
	t.Throw(NoSuchMethodError, "'%s'", classfile.SourceMethod(c.Name, name, descriptor))
}

// ThrowClassCast reports a failed cast.
func (t *Thread) ThrowClassCast(from, to *meta.Class) {
	t.Throw(ClassCastException, "class %s cannot be cast to class %s (%s)",
		from.ExternalName(), to.ExternalName(), t.PlacesOf(from, to))
}

// ThrowIndex reports an index outside an array.
func (t *Thread) ThrowIndex(index, length int32) {
	t.Throw(ArrayIndexOutOfBoundsException, "Index %d out of bounds for length %d", index, length)
}

// PlacesOf says in which modules and loaders two classes are.
func (t *Thread) PlacesOf(a, b *meta.Class) string {
	if first, second := t.placeOf(a), t.placeOf(b); first != second {
		return fmt.Sprintf("%s is in %s; %s is in %s", a.ExternalName(), first, b.ExternalName(), second)
	}
	return fmt.Sprintf("%s and %s are in %s", a.ExternalName(), b.ExternalName(), t.placeOf(a))
}

func (t *Thread) placeOf(c *meta.Class) string {
	place := "unnamed module"
	if module := t.VM.Known.ClassModule.Get(t, c.Mirror()).Ref(); module == obj.Null {
		place = "module java.base"
	} else if name := t.Get(module, "name").Ref(); name != obj.Null {
		place = "module " + obj.StringOf(name)
	}
	return place + " of loader " + c.Loader.Name()
}
