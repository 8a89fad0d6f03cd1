package rt

import (
	"fmt"
	"os"

	"example.com/jvmsa/vm/internal/classfile"
)

// Describe prints an exception that no Java code will see.
func (t *Thread) Describe(thrown Ref) {
	fmt.Fprintf(os.Stderr, "Exception in thread \"%s\" ", classfile.ToUTF8(StringOf(t.Get(t.Object(), "name").Ref())))
	if t.Try(func() { t.CallMethod(thrown, "printStackTrace", "()V") }) != Null {
		fmt.Fprintln(os.Stderr, thrown.Class().ExternalName())
	}
}
