package jit

import (
	"fmt"
	"strings"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/compilation"
	"example.com/jvmsa/vm/internal/meta"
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
	fmt.Printf("%7d %4d %c%c%c%c       %s%s\n", c.vm.Uptime().Milliseconds(), id, mark(at != "", '%'), mark(m.Flags.Has(classfile.Synchronized), 's'),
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
