package sa

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
)

// A Class is a loaded class or interface.
type Class struct {
	Name string `json:"name"`
	// Address is that of the VM's structure, and Mirror that of the java.lang.Class.
	Address Address `json:"address"`
	Mirror  Address `json:"mirror"`
	Module  string  `json:"module,omitempty"`
	// State is "loaded", "initializing", "initialized" or "failed". A heap dump says only "loaded".
	State string `json:"state"`
}

// A Loader is a class loader with its classes.
type Loader struct {
	// Address is 0, and Class is empty, for the boot loader.
	Address Address `json:"address"`
	Class   string  `json:"class"`
	Name    string  `json:"name,omitempty"`
	Parent  Address `json:"parent"`
	Classes []Class `json:"classes"`
	// Use is of all its classes, whatever the pattern. Only Loaders sets it.
	Use *LoaderUse `json:"use,omitempty"`
}

// A ClassList is the result of Classes.
type ClassList struct {
	Loaders []Loader `json:"loaders"`
	Partial
}

// Classes lists the loaded classes by loader. A pattern keeps those whose name
// contains it, or matches it as a regular expression.
func (j *JVM) Classes(ctx context.Context, pattern string) (*ClassList, error) {
	if j.file != nil {
		return fromObjects(j, func(j *JVM) (*ClassList, error) { return j.Classes(ctx, pattern) })
	}
	list := &ClassList{}
	return whole(list, j.examine(ctx, &list.Partial, func(m *moment) error { return m.listClasses(pattern, list) }))
}

func (m *moment) listClasses(pattern string, list *ClassList) error {
	// A name with a dollar sign is a poor regular expression, and one with a bracket may be none.
	expression, _ := regexp.Compile(pattern)
	dotted := strings.NewReplacer("$", ".")
	matches := func(name string) bool {
		return strings.Contains(dotted.Replace(name), dotted.Replace(pattern)) ||
			expression != nil && expression.MatchString(name)
	}
	classes, err := m.model.Loaded()
	if len(classes) == 0 {
		return err
	}
	rows := map[Address]int{}
	for _, k := range classes {
		if k.IsArray() || !matches(k.Name) {
			continue
		}
		loader, loaderErr := k.Loader()
		class, classErr := m.describeClass(k)
		if err = cmp.Or(err, loaderErr, classErr); loaderErr != nil {
			continue
		}
		if _, ok := rows[loader.Address]; !ok {
			rows[loader.Address], list.Loaders = len(list.Loaders), append(list.Loaders, describeLoader(loader))
		}
		row := &list.Loaders[rows[loader.Address]]
		row.Classes = append(row.Classes, class)
	}
	m.gap("some classes", err)
	for _, loader := range list.Loaders {
		slices.SortFunc(loader.Classes, func(a, b Class) int { return cmp.Compare(a.Name, b.Name) })
	}
	// The VM lists the newest loader first.
	slices.Reverse(list.Loaders)
	return nil
}

func (m *moment) describeClass(k *oops.Klass) (Class, error) {
	if m.dump != nil {
		return Class{Name: k.Name, Address: k.Address, Mirror: k.Address, State: string(oops.Loaded)}, nil
	}
	mirror, err1 := k.Mirror()
	module, err2 := k.Module()
	state, _, err3 := k.InitState()
	return Class{
		Name: k.Name, Address: k.Address, Mirror: mirror.Address, Module: module.String(), State: string(state),
	}, cmp.Or(err1, err2, err3)
}

func describeLoader(o oops.Object) Loader {
	const class = "java.lang.ClassLoader"
	if o.IsNull() {
		return Loader{Name: "boot"}
	}
	// Loaders have had names only since 9, and neither field is worth a gap.
	name, _ := o.GetFrom(class, "name").Text()
	parent, _ := o.GetFrom(class, "parent").Object()
	return Loader{Address: o.Address, Class: o.Klass.Name, Name: name, Parent: parent.Address}
}

// A ClassName names a class as people type it: Outer.Inner for Outer$Inner, or byte[] for [B.
type ClassName struct {
	Name string
	// Loader chooses among classes of one name, by the loader's address. It is 0 for the boot loader.
	Loader *Address
}

var primitiveCodes = map[string]string{
	"boolean": "Z", "char": "C", "float": "F", "double": "D", "byte": "B", "short": "S", "int": "I", "long": "J",
}

func (m *moment) findClass(c ClassName) (*oops.Klass, error) {
	name := strings.TrimRight(c.Name, "[]")
	if dimensions := strings.Count(c.Name[len(name):], "[]"); dimensions > 0 {
		name = strings.Repeat("[", dimensions) + cmp.Or(primitiveCodes[name], "L"+name+";")
	}
	found, err := m.model.Named(name)
	var loaders []string
	found = slices.DeleteFunc(found, func(k *oops.Klass) bool {
		loader, _ := k.Loader() // then it matches no address that was given
		described := describeLoader(loader)
		loaders = append(loaders, fmt.Sprintf("%#x (%s)",
			uint64(described.Address), strings.TrimSpace(described.Class+" "+described.Name)))
		return c.Loader != nil && *c.Loader != loader.Address
	})
	const maxListed = 8
	if len(loaders) > maxListed {
		loaders = append(loaders[:maxListed], fmt.Sprintf("and %d more", len(loaders)-maxListed))
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(loaders) > 0:
		return nil, debugger.Errorf(debugger.Usage, "choose with --loader ADDRESS among the loaders of %s: %s",
			c.Name, strings.Join(loaders, ", "))
	case err != nil:
		return nil, debugger.Errorf(debugger.NotFound, "no class %s is among those that can be read: %w", c.Name, err)
	}
	return nil, debugger.Errorf(debugger.NotFound, "no class %s is loaded; `classes` lists them, with their packages", c.Name)
}
