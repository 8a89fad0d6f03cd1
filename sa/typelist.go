package sa

import (
	"maps"
	"slices"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

// A TypeList is the result of Types.
type TypeList struct {
	Types     []types.Type     `json:"types"`
	Constants map[string]int64 `json:"constants"`
	Partial
}

// Types returns the VM's whole type database if name is empty. Otherwise it
// returns that type and its superclasses, with the type's constants.
func (j *JVM) Types(name string) (*TypeList, error) {
	if j.file != nil {
		return nil, j.lacks("the VM's types")
	}
	list := &TypeList{Types: j.tables.Types(), Constants: j.tables.Constants()}
	if name == "" {
		return list, nil
	}
	if _, found := j.tables.Type(name); !found {
		return nil, unknownType(name, list.Types)
	}
	list.Types = nil
	for _, ancestor := range j.tables.Lineage(name) {
		if t, found := j.tables.Type(ancestor); found {
			list.Types = append(list.Types, t)
		}
	}
	maps.DeleteFunc(list.Constants, func(constant string, _ int64) bool { return !strings.HasPrefix(constant, name+"::") })
	return list, nil
}

func unknownType(name string, all []types.Type) error {
	const maxSuggestions = 6
	var similar []string
	for _, t := range all {
		if strings.Contains(strings.ToLower(t.Name), strings.ToLower(name)) {
			similar = append(similar, t.Name)
		}
	}
	if len(similar) == 0 {
		return debugger.Errorf(debugger.NotFound, "this JVM exports no type %q; `types` alone lists them", name)
	}
	slices.SortStableFunc(similar, func(a, b string) int { return len(a) - len(b) })
	return debugger.Errorf(debugger.NotFound, "this JVM exports no type %q; it has %s",
		name, strings.Join(similar[:min(len(similar), maxSuggestions)], ", "))
}
