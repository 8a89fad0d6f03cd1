package docs

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"net/netip"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/internal/watch"
	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/runtime"
	"example.com/jvmsa/sa/types"
)

// results has the type of what each command prints.
var results = []struct {
	commands string
	value    any
}{
	{"stack", sa.ThreadDump{}}, {"threads", sa.ThreadList{}}, {"deadlocks", sa.DeadlockList{}},
	{"diagnose", sa.Diagnosis{}}, {"pools", sa.PoolList{}}, {"memory", sa.MemoryUse{}}, {"events", sa.EventList{}}, {"exceptions", sa.ExceptionList{}},
	{"ps", sa.ProcessList{}}, {"info", sa.Info{}}, {"flags", sa.FlagList{}}, {"props", sa.PropertyList{}}, {"counters", sa.CounterList{}},
	{"profile", sa.Profile{}}, {"top, a line for each screen", report.Screen{}}, {"requests", sa.RequestList{}},
	{"watch, a line for each event", watch.Event{}},
	{"leaks", sa.SuspectList{}}, {"refs", sa.ReferrerList{}}, {"waste", sa.WasteList{}},
	{"heap", sa.HeapUsage{}}, {"histo", sa.Histogram{}}, {"retained", sa.RetainerList{}}, {"path", sa.Path{}},
	{"objects", sa.ObjectList{}}, {"inspect", sa.Inspection{}}, {"handles", sa.HandleList{}}, {"classes", sa.ClassList{}},
	{"bytecode", sa.Listing{}}, {"verify", sa.Verification{}}, {"types", sa.TypeList{}},
	{"types NAME ADDRESS", sa.Structure{}}, {"whatis", sa.PlaceList{}}, {"peek", sa.WordList{}}, {"peek --bytes", sa.Block{}}, {"disasm", sa.Disassembly{}},
	{"debug, once it listens", sa.DebugServer{}},
	{"those with -o, which add `file`", sa.Written{}},
}

const jsonIntroduction = `# JSON

With ` + "`--json`" + `, a command prints one object, with ` + "`\"schema\": 1`" + `. Keys are added, and never removed or changed.

- A partial answer has ` + "`gaps`" + `, a list of strings. A failure is ` + "`{\"error\": {\"kind\", \"message\"}}`" + `. The kinds are
  ` + "`not-found`, `permission`, `not-a-core`, `not-a-jvm`, `unsupported`, `unreadable`, `corrupt`, `interrupted`, `usage` and `failed`" + `.
- An address is a string such as ` + "`\"0x00007f3c5c012340\"`" + `. Class names are as ` + "`Class.getName()`" + ` gives them.
- A key marked "optional" may be left out when it would be empty, zero or false.
- The objects are the types of the Go library, and the notes name their fields.

| Command | Prints |
|---|---|
`

// A jsonPage describes each type once, in the order that they are met.
type jsonPage struct {
	strings.Builder
	comments map[string]string
	queue    []reflect.Type
}

func TestJSONReference(t *testing.T) {
	page := &jsonPage{comments: fieldComments(t)}
	page.WriteString(generatedNotice + jsonIntroduction)
	for _, result := range results {
		fmt.Fprintf(page, "| %s | %s |\n", result.commands, page.name(reflect.TypeOf(result.value)))
	}
	for i := 0; i < len(page.queue); i++ {
		if strings.Contains(page.String(), "\n## "+title(page.queue[i])+"\n") {
			t.Errorf("%v needs a title of its own", page.queue[i])
		}
		fmt.Fprintf(page, "\n## %s\n\n| Key | Value | Notes |\n|---|---|---|\n", title(page.queue[i]))
		page.keys(page.queue[i], false)
	}
	samePage(t, "json.md", page.String())
}

// title tells apart the types that have the name of one in package sa.
func title(t reflect.Type) string {
	return cmp.Or(map[reflect.Type]string{
		reflect.TypeFor[runtime.Frame](): "TraceFrame", reflect.TypeFor[types.Field](): "TypeField", reflect.TypeFor[watch.Event](): "WatchEvent",
		reflect.TypeFor[sa.ProfileFrame](): "ProfileFrame", reflect.TypeFor[sa.ProfileStack](): "ProfileStack",
		reflect.TypeFor[sa.ProfileThread](): "ProfileThread",
	}[t], t.Name())
}

// keys lists those of an object. All are optional in one that is embedded by a pointer.
func (p *jsonPage) keys(object reflect.Type, optional bool) {
	for field := range object.Fields() {
		key, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Type == reflect.TypeFor[sa.Partial]() || key == "-" || !field.IsExported():
		case field.Anonymous && key == "" && field.Type.Kind() == reflect.Pointer:
			p.keys(field.Type.Elem(), true)
		case field.Anonymous && key == "":
			p.keys(field.Type, optional)
		default:
			value := p.name(field.Type)
			if options != "" || optional {
				value += ", optional"
			} else if field.Type.Kind() == reflect.Pointer {
				value += " or null"
			}
			fmt.Fprintf(p, "| `%s` | %s | %s |\n", key, value, p.comments[path.Base(object.PkgPath())+"."+object.Name()+"."+field.Name])
		}
	}
}

func (p *jsonPage) name(t reflect.Type) string {
	special := map[reflect.Type]string{
		reflect.TypeFor[sa.Address](): "address", reflect.TypeFor[time.Time](): "RFC 3339 time", reflect.TypeFor[time.Duration](): "nanoseconds",
		reflect.TypeFor[netip.AddrPort](): "host:port", reflect.TypeFor[[]byte](): "base64 string", reflect.TypeFor[json.Number](): "number",
	}
	switch kind := t.Kind(); {
	case special[t] != "":
		return special[t]
	case kind == reflect.Pointer:
		return p.name(t.Elem())
	case kind == reflect.Slice:
		return "list of " + p.name(t.Elem())
	case kind == reflect.Map:
		return "map to " + p.name(t.Elem())
	case kind == reflect.Struct:
		if !slices.Contains(p.queue, t) {
			p.queue = append(p.queue, t)
		}
		return fmt.Sprintf("[%s](#%s)", title(t), strings.ToLower(title(t)))
	}
	return cmp.Or(map[reflect.Kind]string{reflect.String: "string", reflect.Bool: "boolean"}[t.Kind()], "number")
}

// fieldComments are by package, type and field.
func fieldComments(t *testing.T) map[string]string {
	comments := map[string]string{}
	files, _ := filepath.Glob(filepath.Join(jdktest.Root(), "sa", "*.go"))
	below, _ := filepath.Glob(filepath.Join(jdktest.Root(), "sa", "*", "*.go"))
	sampling, _ := filepath.Glob(filepath.Join(jdktest.Root(), "sa", "internal", "sampling", "*.go"))
	program, _ := filepath.Glob(filepath.Join(jdktest.Root(), "internal", "*", "*.go"))
	for _, name := range slices.Concat(files, below, sampling, program) {
		file := jdktest.Must(parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments))(t)
		for node := range ast.Preorder(file) {
			spec, _ := node.(*ast.TypeSpec)
			if spec == nil {
				continue
			}
			if object, ok := spec.Type.(*ast.StructType); ok {
				for _, field := range object.Fields.List {
					if len(field.Names) > 0 {
						comments[file.Name.Name+"."+spec.Name.Name+"."+field.Names[0].Name] = strings.Join(strings.Fields(field.Doc.Text()), " ")
					}
				}
			}
		}
	}
	return comments
}
