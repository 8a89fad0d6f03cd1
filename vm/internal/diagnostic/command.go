// Package diagnostic has the commands of jcmd, and what the VM does on SIGQUIT and when the heap is full.
package diagnostic

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/config"
	"example.com/jvmsa/vm/internal/rt"
)

// A Command is one of jcmd's.
type Command struct {
	Name, Description, Impact string
	Parameters                []Parameter
	// localOnly keeps a command from JMX, as HotSpot does.
	localOnly bool
	run       func(*call)
}

// A Parameter is an option, NAME=VALUE, or an argument that is known by its position.
type Parameter struct {
	Name, Description     string
	Type                  Type
	Default               string
	Positional, Mandatory bool
}

// A Type is that of a parameter's value.
type Type string

// The types.
const (
	Boolean Type = "BOOLEAN"
	Integer Type = "INT"
	Text    Type = "STRING"
)

// A Source is how a command has come.
type Source int

// The sources.
const (
	Attached Source = iota
	Remote
)

func flag(name, description string) Parameter {
	return Parameter{Name: name, Description: description, Type: Boolean, Default: "false"}
}

func option(name, description string) Parameter {
	return Parameter{Name: name, Description: description, Type: Text}
}

func argument(name, description string, mandatory bool) Parameter {
	return Parameter{Name: name, Description: description, Type: Text, Positional: true, Mandatory: mandatory}
}

// A call is one run of a command.
type call struct {
	*rt.Thread
	source Source
	values map[string]string
	out    strings.Builder
}

func (c *call) printf(format string, args ...any) { fmt.Fprintf(&c.out, format, args...) }
func (c *call) is(name string) bool               { return c.values[name] == "true" }

// Commands returns those that a source may use, by name.
func Commands(source Source) []Command {
	all := slices.Concat(vmCommands(), heapCommands(), threadCommands(), agentCommands(), []Command{{
		Name: "help", Description: "List the commands, or describe one.", Impact: "Low", run: help,
		Parameters: []Parameter{
			flag("-all", "Describe every command"), argument("command name", "The command to describe", false),
		},
	}})
	slices.SortFunc(all, func(a, b Command) int { return strings.Compare(a.Name, b.Name) })
	return slices.DeleteFunc(all, func(c Command) bool { return c.localOnly && source != Attached })
}

// Find throws IllegalArgumentException if there is no such command.
func Find(t *rt.Thread, name string, source Source) Command {
	all := Commands(source)
	i := slices.IndexFunc(all, func(c Command) bool { return c.Name == name })
	if i < 0 {
		t.Throw(rt.IllegalArgumentException, "Unknown diagnostic command")
	}
	return all[i]
}

// Execute runs a command for each line of a text, and returns what they print.
// It throws IllegalArgumentException for a bad one.
func Execute(t *rt.Thread, text string, source Source) string {
	c := &call{Thread: t, source: source}
	for line := range strings.Lines(text) {
		words, err := splitWords(line)
		if err == nil && (len(words) == 0 || strings.HasPrefix(words[0], "#")) {
			continue
		}
		if err == nil {
			err = c.execute(words)
		}
		if err != nil {
			t.Throw(rt.IllegalArgumentException, "%s", classfile.FromUTF8(err.Error()))
		}
	}
	return c.out.String()
}

// Run is Execute for one command whose words are apart already.
func Run(t *rt.Thread, words ...string) (string, error) {
	c := &call{Thread: t}
	err := c.execute(slices.DeleteFunc(words, func(word string) bool { return word == "" }))
	return c.out.String(), err
}

func (c *call) execute(words []string) (err error) {
	if len(words) == 2 && slices.Contains([]string{"-h", "-help", "--help"}, words[1]) {
		words = []string{"help", words[0]}
	}
	command := Find(c.Thread, words[0], c.source)
	if c.values, err = command.parse(words[1:]); err == nil {
		command.run(c)
	}
	return err
}

// splitWords splits at blanks outside quotes.
func splitWords(line string) (words []string, err error) {
	words, closed := config.SplitQuoted(line)
	if !closed {
		return nil, errors.New("Format error in diagnostic command arguments") //nolint:staticcheck // HotSpot's wording
	}
	return words, nil
}

//nolint:staticcheck,revive // the errors have HotSpot's wording
func (c Command) parse(words []string) (map[string]string, error) {
	values := map[string]string{}
	for _, word := range words {
		name, value, valued := strings.Cut(word, "=")
		i := slices.IndexFunc(c.Parameters, func(p Parameter) bool { return !p.Positional && p.Name == name })
		if i < 0 {
			value, valued = word, true
			i = slices.IndexFunc(c.Parameters, func(p Parameter) bool { return p.Positional && values[p.Name] == "" })
		}
		if i < 0 || c.Parameters[i].Positional && strings.HasPrefix(word, "-") {
			return nil, fmt.Errorf("Unknown argument '%s' in diagnostic command.", name)
		}
		p := c.Parameters[i]
		switch _, notNumber := strconv.Atoi(value); {
		case p.Type == Boolean && !valued:
			value = "true"
		case p.Type == Boolean:
			if value = strings.ToLower(value); value != "true" && value != "false" {
				return nil, fmt.Errorf("Boolean parsing error in command argument '%s'. Could not parse boolean: %s.",
					name, value)
			}
		case p.Type == Integer && notNumber != nil:
			return nil, fmt.Errorf("Integer parsing error in command argument '%s'. Could not parse integer: %s.", name, value)
		}
		values[p.Name] = value
	}
	for _, p := range c.Parameters {
		if values[p.Name] = cmp.Or(values[p.Name], p.Default); p.Mandatory && values[p.Name] == "" {
			return nil, fmt.Errorf("The argument '%s' is mandatory.", p.Name)
		}
	}
	return values, nil
}

func help(c *call) {
	all, name := Commands(c.source), c.values["command name"]
	switch i := slices.IndexFunc(all, func(command Command) bool { return command.Name == name }); {
	case c.is("-all"):
		for _, command := range all {
			c.printf("%s\n\t%s\n\n", command.Name, command.Description)
		}
	case name == "":
		c.printf("The following commands are available:\n")
		for _, command := range all {
			c.printf("%s\n", command.Name)
		}
		c.printf("\nFor more information about a specific command use 'help <command>'.\n")
	case i < 0:
		c.printf("Help unavailable : '%s' : No such command\n", name)
	default:
		all[i].describe(c)
	}
}

func (c Command) describe(to *call) {
	syntax, details := c.Name, ""
	for _, p := range c.Parameters {
		form := p.Name + "=<" + strings.ToLower(string(p.Type)) + ">"
		if p.Positional {
			form = "<" + p.Name + ">"
		} else if p.Type == Boolean {
			form = p.Name
		}
		if !p.Mandatory {
			form = "[" + form + "]"
		}
		syntax += " " + form
		details += fmt.Sprintf("\t%s : %s (%s, %s)\n", p.Name, p.Description, p.Type, cmp.Or(p.Default, "no default value"))
	}
	to.printf("%s\n%s\n\nImpact: %s\n\nSyntax: %s\n\n%s", c.Name, c.Description, c.Impact, syntax, details)
}
