package diagnostic

import (
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/config"
	"example.com/jvmsa/vm/internal/fatal"
	"example.com/jvmsa/vm/internal/hprof"
	"example.com/jvmsa/vm/internal/rt"
)

var outOfMemory = struct {
	reported atomic.Bool
	done     chan struct{}
}{done: make(chan struct{})}

// OutOfMemory does what the options ask for the first time that the heap or the metaspace is full. It runs no Java code.
func OutOfMemory(t *rt.Thread, message string, exit func(status int)) {
	if outOfMemory.reported.Swap(true) {
		t.Block(func() { <-outOfMemory.done }) // or this thread's failure could end the process in the middle of the dump
		return
	}
	defer close(outOfMemory.done)
	options, problem := t.VM.Options, "java.lang.OutOfMemoryError: "+message
	if options.HeapDumpOnOutOfMemoryError {
		fmt.Println(problem)
		writeDump(t, os.Stdout, dumpPath(options), hprof.Options{GzipLevel: options.HeapDumpGzipLevel})
	}
	if commands := fatal.Commands(options.OnOutOfMemoryError); commands != nil {
		fmt.Printf("#\n# %s\n# -XX:OnOutOfMemoryError=\"%s\"\n", problem, options.OnOutOfMemoryError)
		t.Block(func() { runCommands(commands) })
	}
	if options.CrashOnOutOfMemoryError {
		fmt.Println("Aborting due to", problem)
		fatal.ErrorWith("fatal error: OutOfMemory encountered: "+message, javaFrames(t))
	}
	if options.ExitOnOutOfMemoryError {
		fmt.Println("Terminating due to", problem)
		exit(3)
	}
}

func dumpPath(options *config.Options) string {
	path, name := fatal.WithPid(options.HeapDumpPath), fatal.WithPid("java_pid%p.hprof")
	if options.HeapDumpGzipLevel > 0 {
		name += ".gz"
	}
	if info, err := os.Stat(path); path == "" || err == nil && info.IsDir() {
		return filepath.Join(path, name)
	}
	return path
}

func runCommands(commands []string) {
	for _, command := range commands {
		fmt.Printf("#   Executing /bin/sh -c \"%s\"...\n", command)
		child, err := os.StartProcess("/bin/sh", []string{"sh", "-c", command},
			&os.ProcAttr{Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}})
		if err == nil {
			_, err = child.Wait()
		}
		if err != nil {
			fmt.Println("# It could not be run:", err)
		}
	}
}

func javaFrames(t *rt.Thread) string {
	text := fmt.Appendf(nil, "Current thread: JavaThread \"%s\"\n\nJava frames:\n", classfile.ToUTF8(t.Name()))
	for f := range t.Frames() {
		text = fmt.Appendf(text, "j  %s.%s%s+%d\n", f.Method.Class, f.Method.Name, f.Method.Descriptor, f.BCI)
	}
	return string(text)
}
