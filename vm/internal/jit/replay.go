package jit

import (
	"errors"
	"fmt"
	"os"

	"example.com/jvmsa/vm/internal/config"
	"example.com/jvmsa/vm/internal/jit/backend"
	"example.com/jvmsa/vm/internal/jit/frontend"
	"example.com/jvmsa/vm/internal/replay"
	"example.com/jvmsa/vm/internal/rt"
)

func writeReplay(name string, recorder *replay.Recorder) {
	if err := os.WriteFile(name, recorder.Text(), 0o600); err != nil {
		fmt.Fprintf(os.Stderr, "jvm warning: The replay file was not written: %v\n", err)
	}
}

func (c *Compiler) dumpReplayIfAsked(done *task, recorder *replay.Recorder) {
	if c.says(config.DumpReplay, done.Method) {
		writeReplay(fmt.Sprintf("replay_pid%d_compid%d.log", os.Getpid(), done.id), recorder)
	}
}

// dumpReplayOnCrash is deferred during a compilation.
func dumpReplayOnCrash(recorder *replay.Recorder) {
	problem := recover()
	if problem != nil && problem != (rt.Thrown{}) {
		name := fmt.Sprintf("replay_pid%d.log", os.Getpid())
		writeReplay(name, recorder)
		fmt.Fprintln(os.Stderr, "# Compiler replay data is saved as", name)
	}
	if problem != nil {
		panic(problem)
	}
}

func (c *Compiler) crashIfAsked(current *task) {
	if int(current.id) == c.options.CrashAt {
		panic(fmt.Sprintf("compilation %d of %v crashes, as -XX:CICrashAt asks", current.id, current.Method))
	}
}

// PrepareReplay gives the VM that is about to start the layout of objects that a replay file was recorded with.
func PrepareReplay(options *config.Options) {
	if text, err := os.ReadFile(options.Compiler.ReplayFile); err == nil { // else Replay says why
		options.NarrowReferences = replay.NeedsNarrowReferences(string(text))
	}
}

// Replay repeats the compilation in the file that the options name, as compilation 1. It does not install the code.
func Replay(t *rt.Thread) error {
	c, ok := t.VM.Compiler.(*Compiler)
	if !ok {
		return errors.New("there is no compiler to replay with")
	}
	text, err := os.ReadFile(c.options.ReplayFile)
	if err != nil {
		return errors.Unwrap(err)
	}
	world, err := replay.Load(t, newLiveWorld(t), string(text))
	if err != nil {
		return err
	}
	replayed := &task{Request: world.Request, id: 1}
	c.printTask(replayed, "")
	result, err := (&frontend.Frontend{Features: c.features()}).Build(world, world.Request)
	if err != nil {
		c.printTask(replayed, "   COMPILE SKIPPED: "+err.Error())
		return world.Divergence()
	}
	if difference := world.Divergence(); difference != nil {
		fmt.Fprintf(os.Stderr, "jvm warning: The replay is not exact, and is compiled with what the file has: %v\n", difference)
	}
	c.printInlining(result.Decisions)
	c.optimize(replayed, result.Graph)
	new(backend.Backend).Generate(result.Graph)
	c.crashIfAsked(replayed)
	return nil
}
