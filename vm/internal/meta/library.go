package meta

import "example.com/jvmsa/vm/internal/obj"

// Known holds the classes and fields that the VM itself uses often.
type Known struct {
	Object, Class, String, Cloneable, Serializable, Throwable, ClassLoader, Thread, ByteArray *Class

	ClassModule, StringValue, StringCoder                                *Field
	ThrowableBacktrace, ThrowableDepth, ThrowableCause, ThrowableMessage *Field
	ThreadAddress, ThreadID, ThreadName, ThreadInterrupted, ThreadHolder *Field
	ThreadStatus, ThreadDaemon                                           *Field
	MemberClass, MemberName, MemberType, MemberFlags, MemberIndex        *Field
	HandleForm, FormEntry                                                *Field
}

// The class library links method handles and dynamic constants. The VM hands it the parts.
const (
	LinkerClass    = "java/lang/invoke/MethodHandleNatives"
	ObjectType     = "Ljava/lang/Object;"
	ClassType      = "Ljava/lang/Class;"
	StringType     = "Ljava/lang/String;"
	MemberNameType = "Ljava/lang/invoke/MemberName;"
)

// SetField is the counterpart of Get.
func SetField(object obj.Ref, field string, value obj.Value) {
	LibraryField(object, field).Set(object, value)
}

// LibraryField passes over a program's subclasses, whose fields may have the same names.
func LibraryField(object obj.Ref, name string) *Field {
	c := TypeOf(object)
	for !c.Loader.IsBoot() {
		c = c.Super
	}
	return c.Field(name)
}
