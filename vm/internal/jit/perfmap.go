package jit

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"example.com/jvmsa/vm/internal/code"
)

// writePerfMap names the code for Linux perf, in the one place where that looks.
func (c *Compiler) writePerfMap() {
	if !c.options.DumpPerfMap {
		return
	}
	var text strings.Builder
	for _, stub := range code.InstalledStubs() {
		fmt.Fprintf(&text, "%x %x %s\n", stub.Start, stub.Size, stub.Name)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.eachCode(func(compiled *code.Method) {
		fmt.Fprintf(&text, "%x %x %s\n", compiled.Start, compiled.Size(), methodOf(compiled))
	})
	if err := writeNew(fmt.Sprintf("/tmp/perf-%d.map", os.Getpid()), text.String()); err != nil {
		fmt.Fprintln(os.Stderr, "jvm warning: no perf map:", err)
	}
}

// writeNew follows no link that somebody else has put in a shared directory.
func writeNew(path, text string) error {
	_ = os.Remove(path) // of an earlier process with this id, if there is one
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
