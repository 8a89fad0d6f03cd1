package config

import (
	"fmt"
	"slices"
	"strings"
)

// CompilerOptions steer the compiler, and the two ways to repeat its work.
type CompilerOptions struct {
	// Eager compiles each method at its first call. Without Background, a thread waits for what it asked for.
	Eager, Background               bool
	PrintCompilation, PrintInlining bool
	// PrintAssembly lists all code. VerifyGraph checks each graph after each pass.
	PrintAssembly, VerifyGraph bool
	// UseAES and UseSHA allow the processor's instructions for those, and UseAVX from 2 on its wide vectors.
	UseAES, UseSHA bool
	UseAVX         int
	// DeoptimizeALotInterval, if set, throws compiled frames away that often.
	DeoptimizeALotInterval int
	DumpPerfMap            bool
	// CrashAt is the id of a compilation in which to crash, or 0.
	CrashAt int

	TrainingOutput, TrainingInput string
	Replay                        bool
	ReplayFile                    string

	commands []compileCommand
}

// A Directive is what -XX:CompileCommand asks for some methods.
type Directive string

// The directives.
const (
	CompileOnly Directive = "compileonly"
	Exclude     Directive = "exclude"
	Inline      Directive = "inline"
	DontInline  Directive = "dontinline"
	Print       Directive = "print"
	DumpReplay  Directive = "dumpreplay"
)

type compileCommand struct {
	directive                 Directive
	class, method, descriptor string
}

// Waits reports whether a thread waits for the compilations that it causes.
func (o *CompilerOptions) Waits() bool { return o.Eager || !o.Background }

// Says reports whether a directive was given for a method. The class is in internal form.
func (o *CompilerOptions) Says(directive Directive, class, method, descriptor string) bool {
	return slices.ContainsFunc(o.commands, func(c compileCommand) bool {
		return c.directive == directive && matches(c.class, class) && matches(c.method, method) &&
			strings.HasPrefix(descriptor, c.descriptor)
	})
}

// Allows applies exclude and compileonly.
func (o *CompilerOptions) Allows(class, method, descriptor string) bool {
	limited := slices.ContainsFunc(o.commands, func(c compileCommand) bool { return c.directive == CompileOnly })
	return !o.Says(Exclude, class, method, descriptor) && (!limited || o.Says(CompileOnly, class, method, descriptor))
}

// matches lets a pattern start or end with a star.
func matches(pattern, name string) bool {
	rest, anyStart := strings.CutPrefix(pattern, "*")
	rest, anyEnd := strings.CutSuffix(rest, "*")
	switch {
	case anyStart && anyEnd:
		return strings.Contains(name, rest)
	case anyStart:
		return strings.HasSuffix(name, rest)
	case anyEnd:
		return strings.HasPrefix(name, rest)
	}
	return name == rest
}

// AddCommand reads DIRECTIVE,p.Class::method or DIRECTIVE,p/Class.method, and then perhaps a descriptor.
func (o *CompilerOptions) AddCommand(text string) error {
	name, pattern, _ := strings.Cut(strings.Replace(text, " ", ",", 1), ",")
	c := compileCommand{directive: Directive(strings.ToLower(name))}
	if c.directive == "quiet" {
		return nil
	}
	if !slices.Contains([]Directive{CompileOnly, Exclude, Inline, DontInline, Print, DumpReplay}, c.directive) {
		return fmt.Errorf("CompileCommand has no %q; use compileonly, exclude, inline, dontinline, print or DumpReplay", name)
	}
	pattern = strings.NewReplacer(",", "::", " ", "::").Replace(pattern) // the older spellings
	if open := strings.IndexByte(pattern, '('); open >= 0 {
		pattern, c.descriptor = pattern[:open], pattern[open:]
	}
	var found bool
	if c.class, c.method, found = strings.Cut(pattern, "::"); found {
		c.class = strings.ReplaceAll(c.class, ".", "/")
	} else {
		c.class, c.method, _ = strings.Cut(pattern, ".")
	}
	if c.class == "" || c.method == "" || strings.ContainsAny(c.method, ".,:") {
		return fmt.Errorf("CompileCommand needs a pattern such as java.lang.String::indexOf, not %q", pattern)
	}
	o.commands = append(o.commands, c)
	return nil
}
