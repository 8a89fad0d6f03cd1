package command

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/runtime"
)

var stateNames = []string{"NEW", "RUNNABLE", "BLOCKED", "WAITING", "TIMED_WAITING", "TERMINATED"}

// selectionFlags declares the flags that choose threads. They fill s as they are parsed.
func selectionFlags(flags *pflag.FlagSet, s *sa.Selection) {
	flags.BoolVarP(&s.All, "all", "a", false, "add hidden and non-Java threads, which makes it jcmd's set")
	flags.BoolVar(&s.Virtual, "virtual", false, "add virtual threads")
	flags.Func("thread", "only threads whose name matches this `regexp`", func(text string) (err error) {
		s.Name, err = regexp.Compile(text)
		return err
	})
	flags.Func("id", "only the threads with these Java `ids`", eachItem(func(text string) error {
		id, err := strconv.ParseInt(strings.TrimPrefix(text, "#"), 10, 64)
		if s.IDs = append(s.IDs, id); err != nil {
			return Usagef("it is not a number")
		}
		return nil
	}))
	flags.Func("nid", "only the threads with these OS `ids`, in decimal or as 0x hex", eachItem(func(text string) error {
		nid, err := debugger.ParseAddress(text)
		if s.NIDs = append(s.NIDs, int(nid)); err != nil {
			return Usagef("it is not a number, in decimal or after 0x")
		}
		return nil
	}))
	flags.Func("state", "only threads in these `states`, such as BLOCKED", eachItem(func(text string) error {
		name := strings.ToUpper(strings.ReplaceAll(text, "-", "_"))
		if s.States = append(s.States, runtime.State(name)); !slices.Contains(stateNames, name) {
			return Usagef("the states are %s", strings.Join(stateNames, ", "))
		}
		return nil
	}))
}

// noteIfNone explains an empty answer, which is still an answer.
func (c *Call) noteIfNone(count int, s sa.Selection) {
	switch {
	case count > 0:
	case s.All && s.Virtual:
		c.Warn("no thread matches")
	default:
		c.Warn("no thread matches; --all adds hidden threads, and --virtual adds virtual ones")
	}
}
