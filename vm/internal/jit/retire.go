package jit

import (
	"maps"
	"slices"

	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/interp"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/rt"
)

func methodOf(compiled *code.Method) *meta.Method { return meta.MethodOf(compiled.Method.Method()) }

// retire stops new calls of code. Its frames may go on.
func (c *Compiler) retire(compiled *code.Method) {
	if compiled.Retired.Swap(true) {
		return
	}
	m := methodOf(compiled)
	h := c.historyOf(m)
	h.entries[int(compiled.EntryBCI)].code = nil
	if compiled.EntryBCI == wholeMethod {
		interp.UseCode(m, nil)
	}
	// Eager compilation would otherwise compile a long method once for each class that it loads.
	h.failures++
	m.Arena.Countdown = reprofiling << min(max(h.failures-cautiousAfter, 0), longestBackOff)
	if c.options.Eager && h.failures < cautiousAfter {
		m.Arena.Countdown = 0
	}
	c.retired = append(c.retired, compiled)
	c.printRetired(compiled)
}

// Failed implements rt.Compiler.
func (c *Compiler) Failed(compiled *code.Method, needsCaution bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if h := c.historyOf(methodOf(compiled)); needsCaution {
		h.failures = max(h.failures, cautiousAfter)
	}
	c.retire(compiled)
}

// MissesHandler implements rt.Compiler. The next code will have the handler, unless it is one that cannot be compiled.
func (c *Compiler) MissesHandler(compiled *code.Method) {
	const mostTries = 3
	c.mu.Lock()
	defer c.mu.Unlock()
	if h := c.historyOf(methodOf(compiled)); h.missedHandlers < mostTries && !compiled.Retired.Load() {
		h.missedHandlers++
		h.failures-- // it is not held against the method
		c.retire(compiled)
	}
}

func (c *Compiler) invalidate(compiled *code.Method) {
	if c.retire(compiled); !compiled.Invalid.Load() {
		compiled.Invalidate()
		c.work.Invalidated++
	}
}

// Overridden implements rt.Compiler.
func (c *Compiler) Overridden(t *rt.Thread, methods []*meta.Method) {
	c.mu.Lock()
	affected := slices.ContainsFunc(methods, func(m *meta.Method) bool { return len(c.dependents[m]) > 0 })
	c.mu.Unlock()
	if !affected {
		return
	}
	t.AtSafepoint("Deoptimize", func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		for _, m := range methods {
			for _, compiled := range c.dependents[m] {
				c.invalidate(compiled)
			}
			delete(c.dependents, m)
		}
	})
}

// Redefine implements rt.Compiler.
func (c *Compiler) Redefine(t *rt.Thread, classes []*meta.Class, replace func()) {
	t.Block(c.working.Lock)
	defer c.working.Unlock()
	changed := map[*layout.Klass]bool{}
	for _, class := range classes {
		changed[class.Klass] = true
	}
	t.AtSafepoint("RedefineClasses", func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.eachCode(func(compiled *code.Method) {
			if slices.ContainsFunc(compiled.Sources, func(k *layout.Klass) bool { return changed[k] }) {
				c.discard(compiled)
			}
		})
		for m, dependents := range c.dependents { // from now on it is the successor that is overridden
			if changed[m.Class.Klass] {
				for _, compiled := range dependents {
					c.discard(compiled)
				}
				delete(c.dependents, m)
			}
		}
		replace()
	})
}

// discard invalidates code without holding that against its method.
func (c *Compiler) discard(compiled *code.Method) {
	if h := c.histories[methodOf(compiled)]; h != nil && !compiled.Retired.Load() {
		h.failures--
	}
	c.invalidate(compiled)
}

// eachCode passes the code that is in use, and the retired code that frames may still be in.
func (c *Compiler) eachCode(visit func(*code.Method)) {
	for _, compiled := range c.retired {
		visit(compiled)
	}
	for _, h := range c.histories {
		for _, e := range h.entries {
			if e.code != nil {
				visit(e.code)
			}
		}
	}
}

// InvalidateAll implements rt.Compiler.
func (c *Compiler) InvalidateAll(t *rt.Thread) {
	t.AtSafepoint("Deoptimize", func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.vm.VisitActiveCode(c.invalidate)
	})
}

// Collected implements rt.Compiler. It frees the code that nothing can reach any more.
func (c *Compiler) Collected() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if unloaded := c.vm.ClassCounts.Unloaded.Load(); unloaded != c.unloaded {
		c.unloaded, c.nextSweep = unloaded, 0
		c.forgetUnloaded()
	}
	if len(c.retired) <= c.nextSweep {
		return
	}
	active := map[*code.Method]bool{}
	c.vm.VisitActiveCode(func(compiled *code.Method) { active[compiled] = true })
	dead := func(compiled *code.Method) bool {
		return compiled.Retired.Load() && !active[compiled] && compiled.Frozen.Load() == 0
	}
	for m, dependents := range c.dependents {
		if c.dependents[m] = slices.DeleteFunc(dependents, dead); len(c.dependents[m]) == 0 {
			delete(c.dependents, m)
		}
	}
	for _, compiled := range c.retired {
		if dead(compiled) {
			compiled.Free()
		}
	}
	const sweepEvery = 64
	c.retired = slices.DeleteFunc(c.retired, dead)
	c.nextSweep = len(c.retired) + sweepEvery
}

// forgetUnloaded lets go of dead classes, whose addresses others may soon have.
func (c *Compiler) forgetUnloaded() {
	c.eachCode(func(compiled *code.Method) {
		if slices.ContainsFunc(compiled.Guests, func(l *layout.ClassLoaderData) bool { return l.Peer == nil }) {
			c.invalidate(compiled)
		}
	})
	maps.DeleteFunc(c.histories, func(m *meta.Method, h *history) bool {
		if !m.Class.Loader.Unloaded() {
			return false
		}
		for _, e := range h.entries {
			if e.code != nil {
				c.retire(e.code)
			}
		}
		return true
	})
}
