package command

import (
	"context"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/debugger"
)

// optional returns the first argument, or "".
func (c *Call) optional() string {
	if len(c.Args) == 0 {
		return ""
	}
	return c.Args[0]
}

// excludes reports whether the optional TEXT argument rules a name out.
func (c *Call) excludes(name string) bool {
	return !strings.Contains(strings.ToLower(name), strings.ToLower(c.optional()))
}

const addressHelp = `ADDRESS is a number, an exported symbol, a global of the VM such as Universe::_collectedHeap,
a class, or a compiled method such as java.lang.String.hashCode. +OFFSET or -OFFSET may follow.`

// place reads an argument that addressHelp describes.
func (c *Call) place(ctx context.Context, text string) (sa.Address, error) {
	if i := strings.LastIndexAny(text, "+-"); i > 0 {
		if offset, err := debugger.ParseAddress(text[i+1:]); err == nil {
			if text[i] == '-' {
				offset = -offset
			}
			base, err := c.place(ctx, text[:i])
			return base + offset, err
		}
	}
	if text == "" || '0' <= text[0] && text[0] <= '9' {
		return debugger.ParseAddress(text)
	}
	return c.JVM.AddressOf(ctx, text)
}

// count reads the optional second argument.
func (c *Call) count(usual int) (int, error) {
	if len(c.Args) < 2 {
		return usual, nil
	}
	n, err := strconv.ParseInt(c.Args[1], 0, 32)
	if err != nil || n < 1 {
		return 0, Usagef("%q is not a count; give a number above 0", c.Args[1])
	}
	return int(n), nil
}

// countFlag declares a flag that takes a number above zero.
func countFlag(flags *pflag.FlagSet, name string, value int, help string) *int {
	if value > 0 {
		help += " (default " + strconv.Itoa(value) + ")"
	}
	flags.Func(name, help, func(text string) (err error) {
		if value, err = strconv.Atoi(text); err != nil || value < 1 {
			return Usagef("it must be a number above zero")
		}
		return nil
	})
	return &value
}

func loaderFlag(flags *pflag.FlagSet, loader **sa.Address) {
	const usage = "where several loaders have the class, the `ADDRESS` of one; 0 is the boot loader"
	flags.Func("loader", usage, func(text string) error {
		addr, err := debugger.ParseAddress(text)
		*loader = &addr
		return err
	})
}

// eachItem lets a flag be repeated, or take a list with commas.
func eachItem(parse func(string) error) func(string) error {
	return func(list string) error {
		for item := range strings.SplitSeq(list, ",") {
			if err := parse(strings.TrimSpace(item)); err != nil {
				return err
			}
		}
		return nil
	}
}
