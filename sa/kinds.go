package sa

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/host"
	"example.com/jvmsa/sa/internal/unpack"
)

// A TargetKind is what a [JVM] is read from.
type TargetKind string

// The kinds that have the JVM's memory, and so can answer every call.
const (
	ProcessTarget TargetKind = "process"
	CoreTarget    TargetKind = "core"
)

// A fileKind is a kind of file that has only some of a JVM's facts.
type fileKind struct {
	kind TargetKind
	// noun is the kind as a message names it: "a thread dump".
	noun string
	// recognises is given up to headSize bytes from the start of the contents.
	recognises func(head []byte) bool
	// open must not keep the input, which is closed when it returns.
	open func(context.Context, input) (source, error)
	// prototype is a nil source, whose methods tell what the kind has.
	prototype source
}

// fileKinds are tried in order. What none recognises is opened as a core.
var fileKinds = []*fileKind{heapDumpKind, threadDumpKind, crashLogKind}

// headSize lets a text start with some lines of something else.
const headSize = 1 << 20

// An input is a regular file that may be compressed.
type input struct {
	*os.File
	// name is as the user knows it.
	name string
}

// contents reads from the start, and decompresses.
func (in input) contents() (plain io.Reader, compressed bool, err error) {
	return unpack.Reader(io.NewSectionReader(in, 0, math.MaxInt64))
}

// openFile returns nil for what is of none of the fileKinds. It is for the reader of cores to say what is wrong with that.
func openFile(ctx context.Context, path string) (*fileKind, source, error) {
	if path == "-" {
		return openStdin(ctx)
	}
	isPID := strings.Trim(path, "0123456789") == ""
	// Opening a pipe would wait for its writer.
	if info, err := os.Stat(path); isPID || err != nil || !info.Mode().IsRegular() {
		return nil, nil, nil //nolint:nilerr // see above
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, nil //nolint:nilerr // likewise
	}
	defer file.Close()
	return input{file, path}.open(ctx)
}

func (in input) open(ctx context.Context) (*fileKind, source, error) {
	head := in.head()
	// An apport report is text, with a core in it.
	if bytes.HasPrefix(head, []byte("\x7fELF")) || bytes.HasPrefix(head, []byte(unpack.ApportMagic)) {
		return nil, nil, nil
	}
	for _, kind := range fileKinds {
		if kind.recognises(head) {
			opened, err := kind.open(ctx, in)
			if err != nil {
				return nil, nil, err
			}
			isOpened := func(k *fileKind) bool { return reflect.TypeOf(k.prototype) == reflect.TypeOf(opened) }
			return fileKinds[slices.IndexFunc(fileKinds, isOpened)], opened, nil
		}
	}
	return nil, nil, nil
}

// openStdin copies it to a nameless file, since a target is read more than once.
func openStdin(ctx context.Context) (*fileKind, source, error) {
	file, err := host.TempFile("")
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	if _, err := io.Copy(file, os.Stdin); err != nil {
		return nil, nil, fmt.Errorf("cannot keep stdin; set TMPDIR to a place with room: %w", err)
	}
	kind, opened, err := input{file, "stdin"}.open(ctx)
	if opened == nil && err == nil {
		err = debugger.Errorf(debugger.NotACore, "stdin has no thread dump, hs_err log or heap dump; a core must be a file")
	}
	return kind, opened, err
}

// head is short if the file is, or is damaged.
func (in input) head() []byte {
	plain, _, err := in.contents()
	if err != nil {
		return nil
	}
	head, _ := io.ReadAll(io.LimitReader(plain, headSize))
	return head
}

// Kind says what the target is.
func (j *JVM) Kind() TargetKind {
	switch {
	case j.file != nil:
		return j.fileKind.kind
	case j.Live():
		return ProcessTarget
	}
	return CoreTarget
}

// fromFile answers a call from a file whose source is an S. For any other it says which kinds have what is asked for.
func fromFile[S, R any](j *JVM, what string, ask func(S) (*R, error)) (_ *R, err error) {
	defer contain(&err)()
	if s, has := j.file.(S); has {
		return whole(ask(s))
	}
	var others []string
	for _, kind := range fileKinds {
		if _, has := kind.prototype.(S); has {
			others = append(others, kind.noun)
		}
	}
	return nil, j.lacks(what, others...)
}

// lacks is the error of a file that does not have what a process and a core have, and perhaps some other kinds.
func (j *JVM) lacks(what string, others ...string) error {
	kinds := append([]string{"a process", "a core"}, others...)
	last := len(kinds) - 1
	return debugger.Errorf(debugger.Unsupported, "this target is %s, which does not have %s; %s or %s does",
		j.fileKind.noun, what, strings.Join(kinds[:last], ", "), kinds[last])
}
