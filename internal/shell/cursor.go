package shell

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/debugger"
)

// A cursor is the current thread and frame. The stack is read anew for each command, since a live one moves.
type cursor struct {
	thread sa.Thread
	frame  int
}

func (c *cursor) String() string {
	return fmt.Sprintf("%.24s #%d", report.Safe(c.name()), c.frame)
}

func (c *cursor) name() string {
	return cmp.Or(c.thread.Name, fmt.Sprint(cmp.Or(c.thread.ID, int64(c.thread.NID))))
}

func (c *cursor) selection() sa.Selection {
	if c.thread.Java {
		return sa.Selection{IDs: []int64{c.thread.ID}}
	}
	return sa.Selection{NIDs: []int{c.thread.NID}}
}

func (s *Shell) cursorCommands() []command.Command {
	define := func(name, args, summary, details string, run command.Run) command.Command {
		return command.Command{
			Name: name, Args: args, Group: command.Session, Summary: summary, Details: details,
			Prepare: command.WithoutFlags(run),
		}
	}
	const naming = "THREAD is a name or a regexp for one, #ID for a Java id, or a Java or OS id alone."
	thread := define("thread", "[THREAD]", "Choose the current thread, or show it", naming, s.chooseThread)
	where := define("where", "[THREAD]", "Show the current thread's frames, numbered",
		naming+" It becomes the current one.", s.where)
	thread.Completes, where.Completes = command.ThreadNames, command.ThreadNames
	return []command.Command{
		thread, where,
		define("frame", "[NUMBER]", "Choose the current frame, and show its variables",
			"The innermost is 0.", s.move(0, func(_, n int) int { return n })),
		define("up", "[COUNT]", "Go to the caller's frame", "", s.move(1, func(at, n int) int { return at + n })),
		define("down", "[COUNT]", "Go to the callee's frame", "", s.move(1, func(at, n int) int { return at - n })),
	}
}

func (s *Shell) chooseThread(ctx context.Context, call *command.Call) (command.Result, error) {
	if err := s.choose(ctx, call.Args); err != nil {
		return command.Result{}, err
	}
	return command.Show(report.CurrentThread)(s.position(ctx, false))
}

func (s *Shell) where(ctx context.Context, call *command.Call) (command.Result, error) {
	if err := s.choose(ctx, call.Args); err != nil {
		return command.Result{}, err
	}
	return command.Show(report.Backtrace)(s.position(ctx, false))
}

// move makes a command that goes to another frame. Without an argument it takes one step of that size.
func (s *Shell) move(step int, target func(at, n int) int) command.Run {
	return func(ctx context.Context, call *command.Call) (command.Result, error) {
		at, err := s.position(ctx, true)
		if err != nil {
			return command.Result{}, err
		}
		switch {
		case len(call.Args) > 0:
			n, err := strconv.ParseUint(strings.TrimPrefix(call.Args[0], "#"), 10, 31)
			if err != nil {
				return command.Result{}, command.Usagef("%q is not a number of frames", call.Args[0])
			}
			at.Frame = target(at.Frame, int(n))
		case step != 0:
			at.Frame = target(at.Frame, step)
		}
		switch count := len(at.Thread.Frames); {
		case count == 0 && at.Thread.Gap != "":
			return command.Result{}, debugger.Errorf(debugger.Unreadable, "the thread's stack was not read: %s", at.Thread.Gap)
		case count == 0:
			return command.Result{}, debugger.Errorf(debugger.NotFound, "the thread has no Java frames")
		case at.Frame < 0 || at.Frame >= count:
			return command.Result{}, debugger.Errorf(debugger.NotFound, "there is no frame %d; they run from 0 to %d",
				at.Frame, count-1)
		}
		s.cursor.frame = at.Frame
		return command.Show(report.CurrentFrame)(at, nil)
	}
}

// position reads the current thread's stack. In the core of a crash, the first current thread is the one that crashed.
func (s *Shell) position(ctx context.Context, locals bool) (*report.Position, error) {
	if s.cursor == nil {
		if death := s.death(ctx); death != nil {
			s.cursor = &cursor{thread: sa.Thread{NID: death.NID}}
			if death.Thread != nil {
				s.cursor.thread = sa.Thread{Java: true, ID: death.Thread.ID}
			}
		}
	}
	if s.cursor == nil {
		return nil, command.Usagef("there is no current thread; choose one with `thread NAME`")
	}
	dump, err := s.jvm.Stack(ctx, sa.StackOptions{Selection: s.cursor.selection(), Locals: locals})
	if err != nil {
		return nil, err
	}
	if len(dump.Threads) == 0 && len(dump.Gaps) > 0 {
		return nil, debugger.Errorf(debugger.Unreadable, "the thread %s was not found, but not all were read: %s",
			s.cursor.name(), dump.Gaps[0])
	}
	if len(dump.Threads) == 0 {
		return nil, debugger.Errorf(debugger.NotFound,
			"the JVM does not have the thread %s, or no longer; choose another with `thread NAME`", s.cursor.name())
	}
	// The stack of a live thread may have shrunk.
	s.cursor.thread, s.cursor.frame = dump.Threads[0].Thread, max(0, min(s.cursor.frame, len(dump.Threads[0].Frames)-1))
	return &report.Position{Thread: dump.Threads[0], Frame: s.cursor.frame, Feature: dump.Feature, Partial: dump.Partial}, nil
}

// death returns nil unless the target is the core of a crash, and that can be read.
func (s *Shell) death(ctx context.Context) *sa.Death {
	if s.jvm.Live() {
		return nil
	}
	info, err := s.jvm.Info(ctx)
	if err != nil {
		return nil
	}
	return info.Death
}

func (s *Shell) choose(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return nil
	}
	list, err := s.jvm.Threads(ctx, sa.Selection{All: true, Virtual: true})
	if err != nil {
		return err
	}
	found := threadsMeant(list.Threads, args[0])
	switch len(found) {
	case 0:
		return debugger.Errorf(debugger.NotFound, "no thread is %q; `threads --all` lists them", args[0])
	case 1:
		s.cursor = &cursor{thread: found[0]}
		return nil
	}
	const maxNamed = 5
	var names []string
	for _, t := range found[:min(len(found), maxNamed)] {
		names = append(names, fmt.Sprintf("#%d %q", t.ID, t.Name))
	}
	return command.Usagef("%q fits %d threads, such as %s; choose one by its #ID",
		args[0], len(found), strings.Join(names, ", "))
}

// threadsMeant returns those that fit the strictest reading of a word that any fit.
func threadsMeant(threads []sa.Thread, word string) []sa.Thread {
	id, javaOnly := strings.CutPrefix(word, "#")
	number, notNumber := debugger.ParseAddress(id)
	pattern, notPattern := regexp.Compile(word)
	for _, fits := range []func(sa.Thread) bool{
		func(t sa.Thread) bool {
			return notNumber == nil && number != 0 && (t.ID == int64(number) || !javaOnly && t.NID == int(number))
		},
		func(t sa.Thread) bool { return t.Name == word || regexp.QuoteMeta(t.Name) == word },
		func(t sa.Thread) bool { return notNumber != nil && notPattern == nil && pattern.MatchString(t.Name) },
	} {
		if found := slices.DeleteFunc(slices.Clone(threads), func(t sa.Thread) bool { return !fits(t) }); len(found) > 0 {
			return found
		}
	}
	return nil
}
