// Package sa reads a HotSpot JVM, live or from a core, with no help from it.
//
// Each method of [JVM] stops a live target, copies what it needs, lets it go,
// and returns plain values. A result with Gaps is a partial answer. Errors have a
// kind, which [debugger.KindOf] gives.
package sa

import (
	"context"
	"fmt"
	"strings"
	"time"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/runtime"
	"example.com/jvmsa/sa/types"
)

// Address is a place in the target's memory.
type Address = debugger.Address

// Options are all optional.
type Options struct {
	// Sysroot and JDK say where the libraries of a moved core are.
	Sysroot, JDK string
	// MaxPause is the longest that a call may hold a live target. At that limit it returns what it has.
	MaxPause time.Duration
	// Glance reads a running target without stopping it.
	// Only its running threads are stopped, each by itself, to copy its stack.
	// A result then joins several moments, and may be wrong about what changed meanwhile, so confirm a finding without it.
	// A diagnosis does without a pass over the heap. The calls that consist of one, and snapshots, stop the target as ever.
	Glance bool
	// OnPause is told how long each call held a live target.
	OnPause func(time.Duration)
	// OnPlan is told, before a stop that could be long, how the target will be read.
	OnPlan func(Plan)
	// OnProgress is told how far long work has come. It may be called from several goroutines,
	// and while the target is stopped, so it must not block.
	OnProgress func(task string, done, total int64)
}

// A JVM is an open target. It is for one goroutine at a time.
type JVM struct {
	// Options may be changed between calls, but for where the libraries are.
	Options Options

	// file is set for a target of one of the fileKinds, and all below it for a process or a core.
	file     source
	fileKind *fileKind

	target  debugger.Target
	tables  *types.Database
	version runtime.Version
	// frozen is the stop that Freeze holds.
	frozen *debugger.Stop
	// dump is set, and the target is only a stand-in, for the JVM through which a heap dump is read.
	dump *heapDump
	// kept is a file's moment, once examineGraph has made it.
	kept *moment
	call currentCall
	// before are the earlier cores of OpenAll.
	before []*JVM
}

// Open opens a process if target is all digits, and a file otherwise, whose kind is told by its content.
// "-" is stdin. It does not stop a process.
func Open(ctx context.Context, target string, options Options) (_ *JVM, err error) {
	j := &JVM{Options: options}
	defer func() {
		if err != nil && j.target != nil {
			j.target.Close()
		}
	}()
	defer contain(&err)()
	if j.fileKind, j.file, err = openFile(ctx, target); j.file != nil || err != nil {
		if s, has := j.file.(objectSource); has {
			s.objects().Options.OnProgress = func(task string, done, total int64) { j.progress(task)(done, total) }
		}
		return whole(j, err)
	}
	if j.target, err = debugger.Open(ctx, target, debugger.Options{Sysroot: options.Sysroot, JDK: options.JDK}); err != nil {
		return nil, err
	}
	if j.tables, err = types.Load(ctx, j.target); err == nil {
		j.version, err = runtime.ReadVersion(j.tables)
	}
	if err != nil {
		return nil, j.allowForStartup(err)
	}
	return j, nil
}

// allowForStartup is for tables that cannot be read, which they cannot while their library is being loaded.
func (j *JVM) allowForStartup(err error) error {
	const startup = 5 * time.Second
	kind := debugger.KindOf(err)
	if !j.Live() || kind != debugger.Unreadable && kind != debugger.Corrupt && kind != debugger.Unsupported ||
		strings.Contains(err.Error(), "; try") {
		return err
	}
	if j.target.ThreadStats()[debugger.ThreadID(j.target.PID())].Age < startup {
		return fmt.Errorf("%w; it may be still starting, so try again", err)
	}
	return err
}

// Close lets a frozen target go, and frees a file.
func (j *JVM) Close() error {
	if j.file != nil {
		return j.file.Close()
	}
	for _, earlier := range j.before {
		earlier.Close()
	}
	j.Thaw()
	j.forget()
	return j.target.Close()
}

// Live reports whether the target is a process.
func (j *JVM) Live() bool { return j.file == nil && j.target.Live() }

// Exited reports whether the target was a process, and is no more.
func (j *JVM) Exited() bool { return j.Live() && debugger.HasExited(j.target) }

// Freeze holds a live target still until Thaw, so that several calls see one moment.
func (j *JVM) Freeze(ctx context.Context) (err error) {
	defer contain(&err)()
	if j.file == nil && !j.Frozen() {
		j.frozen, _, err = j.stopBetweenCollections(ctx, 0)
	}
	return err
}

// Thaw ends a Freeze, and returns how long it lasted.
func (j *JVM) Thaw() time.Duration {
	stop := j.frozen
	if j.frozen = nil; stop == nil {
		return 0
	}
	return stop.Resume()
}

// Frozen reports whether a Freeze is in force. [debugger.LetGoDuring] ends one too.
func (j *JVM) Frozen() bool { return j.frozen != nil && j.frozen.Err() == nil }

// moving reports whether a later look could see something else.
func (j *JVM) moving() bool { return j.Live() && !j.Frozen() }
