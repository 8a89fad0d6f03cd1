package shell

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/debugger"
)

// variable is only ever the start of a word, since class names have dollar signs within.
var variable = regexp.MustCompile(`^\$[\pL_][\pL\d_$]*`)

// expand puts addresses in the place of variables.
func (s *Shell) expand(ctx context.Context, words []string) ([]string, error) {
	if s.jvm == nil || !slices.ContainsFunc(words[1:], variable.MatchString) {
		return words, nil
	}
	values, err := s.variables(ctx)
	if err != nil {
		return nil, err
	}
	words = slices.Clone(words)
	for i, word := range words {
		name := variable.FindString(word)
		if name == "" || i == 0 {
			continue
		}
		value, known := values[name]
		if !known {
			return nil, debugger.Errorf(debugger.NotFound, "%s has no address here; these do: %s",
				name, strings.Join(slices.Sorted(maps.Keys(values)), " "))
		}
		words[i] = value.String() + word[len(name):]
	}
	return words, nil
}

// variables are those of the current thread and frame. A local one hides one of the shell's.
func (s *Shell) variables(ctx context.Context) (map[string]sa.Address, error) {
	at, err := s.position(ctx, true)
	if err != nil {
		return nil, err
	}
	values := map[string]sa.Address{"$thread": at.Thread.Object, "$tid": at.Thread.Address}
	if len(at.Thread.Frames) > 0 {
		frame := at.Thread.Frames[at.Frame]
		values["$pc"], values["$sp"] = frame.PC, frame.SP
		for _, local := range frame.Locals {
			if local.Object != nil {
				values["$"+local.Name] = local.Object.Address
			}
		}
	}
	maps.DeleteFunc(values, func(_ string, value sa.Address) bool { return value == 0 })
	if death := s.death(ctx); death != nil &&
		(death.NID == at.Thread.NID || death.Thread != nil && death.Thread.ID == at.Thread.ID) {
		for register, value := range death.Registers {
			values["$"+register] = value
		}
	}
	return values, nil
}
