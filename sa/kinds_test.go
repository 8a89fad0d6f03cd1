package sa

import (
	"bytes"
	"compress/gzip"
	"context"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"example.com/jvmsa/sa/debugger"
)

// A note is a kind of file that has nothing but properties.
type note struct{}

func (*note) Close() error { return nil }

func (*note) properties(context.Context) (*PropertyList, error) { //nolint:unparam // as propertySource has it
	return &PropertyList{Properties: map[string]string{"read": "yes"}}, nil
}

func openNote(t *testing.T) *JVM {
	before := fileKinds
	t.Cleanup(func() { fileKinds = before })
	fileKinds = []*fileKind{{
		kind: "note", noun: "a note", prototype: (*note)(nil),
		recognises: func(head []byte) bool { return string(head) == "a note" },
		open:       func(context.Context, input) (source, error) { return &note{}, nil },
	}}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte("a note"))
	w.Close()
	path := filepath.Join(t.TempDir(), "core")
	if err := os.WriteFile(path, packed.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	j, err := Open(t.Context(), path, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return j
}

func TestKindIsToldByContent(t *testing.T) {
	j := openNote(t)
	list, err := j.Properties(t.Context())
	if j.Kind() != "note" || j.Live() || err != nil || list.Properties["read"] != "yes" {
		t.Errorf("a %s gave %v, %v", j.Kind(), list, err)
	}
}

// A method that is added to JVM fails here until it says what it does with a file that has no memory.
func TestEveryCallSaysWhatAFileLacks(t *testing.T) {
	j := reflect.ValueOf(openNote(t))
	for i := range j.NumMethod() {
		name, method := j.Type().Method(i).Name, j.Method(i)
		if method.Type().NumOut() != 2 || name == "Properties" {
			continue
		}
		var args []reflect.Value
		for in := range method.Type().Ins() {
			if in == reflect.TypeFor[context.Context]() {
				args = append(args, reflect.ValueOf(t.Context()))
			} else {
				args = append(args, reflect.Zero(in))
			}
		}
		call := method.Call
		if method.Type().IsVariadic() {
			call = method.CallSlice
		}
		err, _ := call(args)[1].Interface().(error)
		if debugger.KindOf(err) != debugger.Unsupported || !strings.Contains(err.Error(), "a process") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
