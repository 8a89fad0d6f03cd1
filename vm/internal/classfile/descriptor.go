package classfile

import (
	"iter"
	"strings"
)

// The functions in this file expect well-formed descriptors.

// CutType splits the first field descriptor off s.
func CutType(s string) (first, rest string) {
	end := 0
	for s[end] == '[' {
		end++
	}
	if s[end] == 'L' {
		end += strings.IndexByte(s[end:], ';')
	}
	return s[:end+1], s[end+1:]
}

// ParameterTypes yields the field descriptor of each parameter of a method.
func ParameterTypes(method string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := method[1:]; rest[0] != ')'; {
			var parameter string
			if parameter, rest = CutType(rest); !yield(parameter) {
				return
			}
		}
	}
}

// ReturnType returns the descriptor of a method's result, which may be "V".
func ReturnType(method string) string {
	rest := method[1:]
	for rest[0] != ')' { // a class name may hold a parenthesis
		_, rest = CutType(rest)
	}
	return rest[1:]
}

// Slots returns the number of stack slots that a value of a type takes.
func Slots(descriptor string) int {
	switch descriptor[0] {
	case 'V':
		return 0
	case 'J', 'D':
		return 2
	}
	return 1
}

// ParameterSlots returns the stack slots of a method's parameters, without the receiver.
func ParameterSlots(method string) int {
	slots := 0
	for parameter := range ParameterTypes(method) {
		slots += Slots(parameter)
	}
	return slots
}

// IsReference reports whether a descriptor is of a class or an array.
func IsReference(descriptor string) bool { return descriptor[0] == 'L' || descriptor[0] == '[' }

// ClassNameOf turns a reference descriptor into the name that a Class entry would hold.
func ClassNameOf(descriptor string) string {
	if descriptor[0] == 'L' {
		return descriptor[1 : len(descriptor)-1]
	}
	return descriptor
}

// DescriptorOf is the inverse of ClassNameOf.
func DescriptorOf(className string) string {
	if className[0] == '[' {
		return className
	}
	return "L" + className + ";"
}

// PackageOf returns the package of a class, which is "" for the unnamed one.
func PackageOf(className string) string {
	return className[:max(0, strings.LastIndexByte(className, '/'))]
}

// ExternalName returns a class name as Class.getName gives it.
func ExternalName(className string) string { return strings.ReplaceAll(className, "/", ".") }

var primitiveNames = map[byte]string{
	'B': "byte", 'C': "char", 'D': "double", 'F': "float", 'I': "int", 'J': "long", 'S': "short", 'Z': "boolean", 'V': "void",
}

// SourceType returns a type as source code spells it, such as "java.lang.String[]".
func SourceType(descriptor string) string {
	element := strings.TrimLeft(descriptor, "[")
	name, primitive := primitiveNames[element[0]]
	if !primitive {
		name = ExternalName(ClassNameOf(element))
	}
	return name + strings.Repeat("[]", len(descriptor)-len(element))
}

// SourceParameters returns a method's parameter types as source code spells
// them, such as "int, java.lang.String".
func SourceParameters(method string) string {
	var types []string
	for parameter := range ParameterTypes(method) {
		types = append(types, SourceType(parameter))
	}
	return strings.Join(types, ", ")
}

// SourceMethod returns a method as linkage errors show it, such as "void p.C.m(int)".
func SourceMethod(className, name, descriptor string) string {
	return SourceType(ReturnType(descriptor)) + " " + ExternalName(className) + "." + name + "(" +
		SourceParameters(descriptor) + ")"
}
