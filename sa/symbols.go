package sa

import (
	"context"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/types"
)

// A Library is the program or a shared library, where it is loaded.
type Library struct {
	debugger.Range
	File string `json:"file"`
}

// A LibraryList is the result of Libraries.
type LibraryList struct {
	Libraries []Library `json:"libraries"`
	Partial
}

// Libraries lists what is loaded, by address, without stopping the target.
func (j *JVM) Libraries(ctx context.Context) (_ *LibraryList, err error) {
	if j.file != nil {
		return fromFile(j, "a list of libraries", func(s librarySource) (*LibraryList, error) { return s.libraries(ctx) })
	}
	defer contain(&err)()
	modules, err := j.modules(ctx)
	list := &LibraryList{}
	for _, module := range modules {
		list.Libraries = append(list.Libraries, Library{module.Range, module.Mapping.File()})
	}
	return whole(list, err)
}

func (j *JVM) modules(ctx context.Context) ([]*debugger.Module, error) {
	mappings, err := j.target.Mappings()
	memory := j.target.Memory(ctx)
	var modules []*debugger.Module
	for _, mapping := range mappings {
		if mapping.Offset != 0 || mapping.File() == "" || len(modules) > 0 && modules[len(modules)-1].Contains(mapping.Start) {
			continue
		}
		// Jars and archives are mapped too.
		if module, err := debugger.OpenModule(memory, mapping); err == nil {
			modules = append(modules, module)
		}
	}
	return modules, err
}

// AddressOf finds a symbol that a library exports, a static field of the VM such as
// Universe::_collectedHeap, a Java class's Klass, or the compiled code of a Java method
// such as java.lang.String.hashCode. A descriptor after the name chooses among overloads.
func (j *JVM) AddressOf(ctx context.Context, name string) (addr Address, err error) {
	if j.file != nil {
		return 0, j.lacks("symbols")
	}
	defer contain(&err)()
	if field, found := j.tables.Field(name); found && field.Static {
		return field.Address, nil
	}
	modules, err := j.modules(ctx)
	if err != nil {
		return 0, err
	}
	for _, module := range modules {
		if addr, err := module.Lookup(name); err == nil {
			return addr, nil
		}
	}
	err = j.examine(ctx, &Partial{}, func(m *moment) (err error) {
		addr, err = m.javaAddress(name)
		return err
	})
	return addr, err
}

func (m *moment) javaAddress(name string) (Address, error) {
	path, descriptor, _ := strings.Cut(strings.Replace(name, "::", ".", 1), "(")
	classes, _ := m.model.Named(name) // one that cannot be read is not found
	methodName := ""
	if dot := strings.LastIndex(path, "."); classes == nil && dot > 0 {
		classes, _ = m.model.Named(path[:dot])
		methodName = path[dot+1:]
	}
	switch {
	case len(classes) == 0:
		return 0, debugger.Errorf(debugger.NotFound,
			"%q is no address, exported symbol, class or method; write an address as 0x7f0012345678", name)
	case len(classes) > 1:
		return 0, debugger.Errorf(debugger.Usage, "%d loaders have a class %s; give an address instead",
			len(classes), classes[0].Name)
	case methodName == "":
		return classes[0].Address, nil
	}
	return m.compiledCode(classes[0], methodName, "("+descriptor)
}

func (m *moment) compiledCode(k *oops.Klass, name, descriptor string) (Address, error) {
	methods, err := k.Methods()
	if err != nil {
		return 0, err
	}
	var entry Address
	var named bool
	var compiled []string
	for _, method := range methods {
		if method.Name != name || !strings.HasPrefix(method.Descriptor, descriptor) {
			continue
		}
		start, err := m.codeOf(method)
		if err != nil {
			return 0, err
		}
		if named = true; start != 0 {
			entry, compiled = start, append(compiled, name+method.Descriptor)
		}
	}
	switch {
	case !named:
		return 0, debugger.Errorf(debugger.NotFound, "%s declares no such method %s", k.Name, name)
	case len(compiled) == 0:
		return 0, debugger.Errorf(debugger.NotFound, "%s.%s is not compiled; `bytecode %[1]s` shows what is interpreted",
			k.Name, name)
	case len(compiled) > 1:
		return 0, debugger.Errorf(debugger.Usage, "add a descriptor to choose among %s", strings.Join(compiled, ", "))
	}
	return entry, nil
}

// codeOf returns the first instruction of a method, or 0 if it is not compiled.
func (m *moment) codeOf(method *oops.Method) (Address, error) {
	if finder := m.codeFinder(); finder != nil {
		routine, err := finder.RoutineOf(method.Address)
		if routine == nil {
			return 0, err
		}
		return routine.Code.Start, nil
	}
	raw, err := types.Read[struct {
		Code Address `vm:"Method::_code"`
	}](m.db, method.Address)
	if raw.Code == 0 {
		return 0, err
	}
	blob, err := m.blobAt(raw.Code)
	if err != nil {
		return 0, err
	}
	return blob.Code.Start, nil
}
