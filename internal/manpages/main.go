// Command manpages writes the manual pages of sa from its commands, and that of jvm from its help.
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"example.com/jvmsa/internal/cli"
	"example.com/jvmsa/internal/command"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: manpages DIRECTORY JVM")
	}
	if err := write(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func write(dir, jvm string) error {
	help, err := exec.Command(jvm, "--help").Output()
	if err != nil {
		return fmt.Errorf("%s --help: %w", jvm, err)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	sa := cli.NewTree(&command.Console{Out: io.Discard, Err: io.Discard}).Root
	// The pages are made through Markdown, and the help is plain text.
	plain := strings.NewReplacer(`\`, `\\`, "_", `\_`, "*", `\*`, "<", `\<`)
	for _, c := range sa.Commands() {
		c.Long = plain.Replace(c.Long)
	}
	for _, program := range []*cobra.Command{
		sa, {Use: "jvm", Short: "Run a Java program", Long: "```\n" + string(help) + "```"},
	} {
		program.DisableAutoGenTag = true
		if err := doc.GenManTree(program, &doc.GenManHeader{Source: "jvmsa", Manual: "User Commands"}, dir); err != nil {
			return err
		}
	}
	return nil
}
