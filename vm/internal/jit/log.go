package jit

import (
	"fmt"
	"strings"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/compilation"
	"example.com/jvmsa/vm/internal/config"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/stack"
)

// The logs have HotSpot's layout, which people's tools already read.

func describe(m *meta.Method, at string) string {
	size := fmt.Sprintf("%d bytes", len(m.File.Code.Bytes))
	if m.IsNative() {
		size = "native"
	}
	return classfile.ToUTF8(fmt.Sprintf("%s::%s%s (%s)", m.Class, m.Name, at, size))
}

func mark(set bool, letter rune) rune {
	if set {
		return letter
	}
	return ' '
}

func (c *Compiler) printLine(id int32, m *meta.Method, entryBCI int, note string) {
	if !c.options.PrintCompilation {
		return
	}
	at := ""
	if entryBCI != wholeMethod {
		at = fmt.Sprint(" @ ", entryBCI)
	}
	fmt.Printf("%7d %4d %c%c%c%c       %s%s\n",
		c.vm.Uptime().Milliseconds(), id, mark(at != "", '%'), mark(m.Flags.Has(classfile.Synchronized), 's'),
		mark(len(m.File.Code.Handlers) > 0, '!'), mark(c.options.Waits(), 'b'), describe(m, at), note)
}

func (c *Compiler) printTask(t *task, note string) { c.printLine(t.id, t.Method, t.EntryBCI, note) }

func (c *Compiler) printRetired(compiled *code.Method) {
	c.printLine(compiled.ID, methodOf(compiled), int(compiled.EntryBCI), "   made not entrant")
}

func (c *Compiler) printInlining(decisions []compilation.Decision) {
	if !c.options.PrintInlining {
		return
	}
	const margin = 26
	var log strings.Builder
	for _, d := range decisions {
		reason := d.Reason
		if !d.Inline {
			reason = "failed to inline: " + reason
		}
		fmt.Fprintf(&log, "%*s@ %d   %s   %s\n", margin+2*d.Depth, "", d.At.BCI, describe(d.Callee, ""), reason)
	}
	fmt.Print(log.String())
}

// printGraph leaves out a graph that is the same as the one before. It returns the text.
func printGraph(t *task, pass string, graph *ir.Graph, before string) string {
	text := graph.String()
	if text != before {
		fmt.Printf("Compilation %d, %s, after %s:\n%s\n", t.id, describe(t.Method, ""), pass, text)
	}
	return text
}

func (c *Compiler) printCode(t *task, compiled *code.Method) {
	if !c.options.PrintAssembly && !c.says(config.Print, t.Method) {
		return
	}
	var log strings.Builder
	fmt.Fprintf(&log, "Compilation %d, %s, as %d bytes of code:\n", t.id, describe(t.Method, ""), compiled.Size())
	for line := range compiled.Listing() {
		fmt.Fprintf(&log, "  %#x  %s", line.Address, line.Text)
		if line.Site != nil {
			fmt.Fprintf(&log, "  ; %s", code.RequestNames[line.Site.Request])
			for scope := range compiled.Scopes(line.Site) {
				m := stack.ScopeMethod(scope)
				fmt.Fprintf(&log, " at %s::%s@%d", m.Class, m.Name, scope.BCI)
			}
		}
		log.WriteByte('\n')
	}
	fmt.Println(classfile.ToUTF8(log.String()))
}
