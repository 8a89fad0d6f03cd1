package classfile

// An ErrorClass is the internal name of the throwable that a bad class earns.
type ErrorClass string

// The errors that Parse and the verifier report.
const (
	ClassFormatError             ErrorClass = "java/lang/ClassFormatError"
	UnsupportedClassVersionError ErrorClass = "java/lang/UnsupportedClassVersionError"
	NoClassDefFoundError         ErrorClass = "java/lang/NoClassDefFoundError"
	VerifyError                  ErrorClass = "java/lang/VerifyError"
)

// An Error says why a class file was refused.
type Error struct {
	Class   ErrorClass
	Message string
}

func (e *Error) Error() string { return string(e.Class) + ": " + e.Message }
