package reflection

import (
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

// FillStackTraceElement describes a location in a java.lang.StackTraceElement.
func FillStackTraceElement(t *rt.Thread, element obj.Ref, at meta.Location) {
	defer t.Release(t.Mark())
	c := at.Method.Class
	meta.SetField(element, "declaringClassObject", c.Mirror().Value())
	meta.SetField(element, "declaringClass", t.Intern(c.ExternalName()).Value())
	meta.SetField(element, "methodName", t.Intern(at.Method.Name).Value())
	meta.SetField(element, "lineNumber", obj.Int(int32(at.Method.Line(at.BCI))))
	if source := at.Method.Pool.SourceFile(); source != "" {
		meta.SetField(element, "fileName", t.Intern(source).Value())
	}
	if c.Loader != t.VM.Boot {
		meta.SetField(element, "classLoaderName", t.Get(c.Loader.Object(), "name"))
	}
	if c.Module != nil && c.Module.Name != "" {
		meta.SetField(element, "moduleName", t.Intern(c.Module.Name).Value())
		if c.Module.Version != "" {
			meta.SetField(element, "moduleVersion", t.Intern(c.Module.Version).Value())
		}
	}
}

// NewStackTrace makes a StackTraceElement[].
func NewStackTrace(t *rt.Thread, locations []meta.Location) obj.Ref {
	class := t.BootClass("java/lang/StackTraceElement")
	trace := t.NewObjectArray(class, len(locations))
	for i, at := range locations {
		element := t.New(class)
		FillStackTraceElement(t, element, at)
		t.SetElement(trace, i, element)
		t.DeleteLocal(element)
	}
	return trace
}
