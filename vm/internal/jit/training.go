package jit

import (
	"fmt"
	"os"

	"example.com/jvmsa/vm/internal/compilation"
	"example.com/jvmsa/vm/internal/interp"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/rt"
	"example.com/jvmsa/vm/internal/training"
)

// expectedThreshold is the threshold of a method that was hot in training.
const expectedThreshold = 50

func (c *Compiler) openTraining() {
	if c.options.TrainingInput != "" {
		c.trained = training.Open(c.options.TrainingInput)
	}
	if c.options.TrainingOutput != "" {
		c.recording = training.NewRecording()
	}
}

// Initialized implements rt.Compiler.
func (c *Compiler) Initialized(_ *rt.Thread, class *meta.Class) {
	if c.trained != nil {
		c.trained.Initialized(class)
	}
}

// Precompile implements training.Queue. What this run has found hot comes first.
func (c *Compiler) Precompile(request compilation.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.historyOf(request.Method).entries[request.EntryBCI] == nil {
		c.enqueue(request.Method, request.EntryBCI, request.EntryLocks)
	}
}

// Expect implements training.Queue.
func (c *Compiler) Expect(m *meta.Method, rank int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.histories[m] == nil {
		c.historyOf(m).rank = rank + 1
		interp.Instructions(m) // which sets the first countdown
		m.Arena.Countdown = min(m.Arena.Countdown, expectedThreshold)
	}
}

// Stop implements rt.Compiler.
func (c *Compiler) Stop() {
	c.writePerfMap()
	c.stopped.Do(func() {
		if c.recording == nil {
			return
		}
		if err := c.recording.Write(c.options.TrainingOutput, c.vm.Heap.EdenSize()); err != nil {
			fmt.Fprintf(os.Stderr, "jvm warning: The training data was not written: %v\n", err)
		}
	})
}
