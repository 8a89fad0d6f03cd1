package report

import "strings"

var primitiveNames = map[string]string{"Z": "boolean", "C": "char", "F": "float", "D": "double", "B": "byte", "S": "short", "I": "int", "J": "long"}

// SourceName writes the name of an array's class as Java source does: byte[] for [B.
func SourceName(class string) string {
	element := strings.TrimLeft(class, "[")
	dimensions := strings.Repeat("[]", len(class)-len(element))
	switch {
	case dimensions == "":
		return class
	case primitiveNames[element] != "":
		return primitiveNames[element] + dimensions
	}
	return strings.TrimSuffix(strings.TrimPrefix(element, "L"), ";") + dimensions
}
