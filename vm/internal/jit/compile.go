package jit

import (
	"fmt"
	"slices"
	"time"

	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/compilation"
	"example.com/jvmsa/vm/internal/config"
	"example.com/jvmsa/vm/internal/interp"
	"example.com/jvmsa/vm/internal/jit/backend"
	"example.com/jvmsa/vm/internal/jit/frontend"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/replay"
	"example.com/jvmsa/vm/internal/rt"
	"example.com/jvmsa/vm/internal/thread"
	"example.com/jvmsa/vm/internal/training"
)

// A toolset is what one compiler thread keeps from one compilation to the next.
type toolset struct {
	parser   frontend.Frontend
	emitter  backend.Backend
	recorder replay.Recorder
	unloaded int64 // classes, when it was made
}

// serve is the life of a compiler thread.
func (c *Compiler) serve(t *rt.Thread) {
	var tools toolset
	exported := layout.New[layout.CompileTask]()
	for {
		next := c.take(t)
		if unloaded := c.vm.ClassCounts.Unloaded.Load(); unloaded != tools.unloaded {
			tools = toolset{unloaded: unloaded} // or it would keep their class files
		}
		*exported = layout.CompileTask{Method: layout.AddressOf(next.Method.Arena), ID: next.id, EntryBCI: int32(next.EntryBCI)}
		t.Java.Task, next.began = exported, time.Now()
		mark := t.Mark()
		t.Block(c.working.RLock)
		// A compilation allocates the odd string or mirror. If memory is short, it can be asked for again.
		if t.Try(func() { c.compile(t, &tools, next) }) != obj.Null {
			c.finish(next, nil, nil, false)
		}
		c.working.RUnlock()
		t.Release(mark)
		t.Java.Task = nil
		close(next.done)
	}
}

// take waits for a task.
func (c *Compiler) take(t *rt.Thread) *task {
	for {
		c.mu.Lock()
		if len(c.queue) > 0 {
			defer c.mu.Unlock()
			return c.queue.take()
		}
		c.idle = append(c.idle, &t.Wakeup)
		c.mu.Unlock()
		t.Block(func() { t.Wakeup.Wait(thread.Forever) })
	}
}

func (c *Compiler) compile(t *rt.Thread, tools *toolset, next *task) {
	if next.Method.Class.Loader.Unloaded() || next.Method.IsObsolete() {
		return
	}
	t.Local(next.Method.Class.Mirror().Oop()) // keeps the class loaded
	c.printTask(next, "")
	live := newLiveWorld(t)
	var world compilation.World = live
	if c.trained != nil {
		world = c.trained.Guide(world)
	}
	observer := &training.Observer{World: world}
	if c.recording != nil {
		world = observer
	}
	tools.recorder.Begin(world, next.Request, &t.Java.Task.Replay)
	defer dumpReplayOnCrash(&tools.recorder)
	tools.parser.Features = c.features()
	result, err := tools.parser.Build(&tools.recorder, next.Request)
	c.dumpReplayIfAsked(next, &tools.recorder)
	var compiled *code.Method
	if err == nil {
		c.printInlining(result.Decisions)
		t.Block(func() {
			c.optimize(next, result.Graph)
			if compiled, err = code.Install(tools.emitter.Generate(result.Graph), *t.Java.Task); err == nil {
				c.printCode(next, compiled)
			}
		})
	}
	c.crashIfAsked(next)
	if err != nil {
		c.printTask(next, "   COMPILE SKIPPED: "+err.Error())
	} else if c.recording != nil {
		c.recording.Add(next.Request, result.Initialized, observer)
	}
	if compiled != nil {
		compiled.Guests, compiled.Sources = guestData(live.guests), sourcesOf(next.Method, result.Decisions)
	}
	c.finish(next, compiled, result, err != nil)
}

func (c *Compiler) optimize(current *task, graph *ir.Graph) {
	var printed string
	graph.Optimize(func(pass string) {
		if c.says(config.Print, current.Method) {
			printed = printGraph(current, pass, graph, printed)
		}
		if !c.options.VerifyGraph {
			return
		}
		if err := graph.Verify(); err != nil {
			panic(fmt.Sprintf("the graph of %v is broken after %s: %v\n%v", current.Method, pass, err, graph))
		}
	})
}

func (c *Compiler) says(directive config.Directive, m *meta.Method) bool {
	return c.options.Says(directive, m.Class.Name, m.Name, m.Descriptor)
}

func sourcesOf(root *meta.Method, decisions []compilation.Decision) []*layout.Klass {
	sources := []*layout.Klass{root.Class.Klass}
	for _, d := range decisions {
		if k := d.Callee.Class.Klass; d.Inline && !slices.Contains(sources, k) {
			sources = append(sources, k)
		}
	}
	return sources
}

func guestData(loaders []*meta.Loader) (data []*layout.ClassLoaderData) {
	for _, l := range loaders {
		data = append(data, l.Data)
	}
	return data
}

// finish puts any code to use, if what it assumed still holds.
func (c *Compiler) finish(done *task, compiled *code.Method, result *frontend.Result, refused bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.historyOf(done.Method).entries[done.EntryBCI]
	c.work.Time += time.Since(done.began)
	if e.task, e.refused = nil, refused; compiled == nil {
		c.work.Failed++
		return
	}
	c.work.Compiled++
	if slices.ContainsFunc(result.Final, func(m *meta.Method) bool { return m.Overridden.Load() }) {
		compiled.Free()
		return
	}
	for _, m := range result.Final {
		c.dependents[m] = append(c.dependents[m], compiled)
	}
	e.code, compiled.EntryLocals = compiled, result.EntryLocals
	if done.EntryBCI == wholeMethod {
		c.historyOf(done.Method).rounds = 0
		interp.UseCode(done.Method, compiled)
	}
}
