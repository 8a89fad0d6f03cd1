//go:build linux

package debuggee

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/jdwp"
	"example.com/jvmsa/sa/internal/model"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
	"example.com/jvmsa/sa/types"
)

// emptyHeap spares each input a pass over the heap.
type emptyHeap struct{}

func (emptyHeap) Instances(*oops.Klass, int) ([]oops.Object, error) { return nil, nil }
func (emptyHeap) Counts() (map[*oops.Klass]int, error)              { return nil, nil }
func (emptyHeap) Referrers(oops.Object) ([]oops.Object, error)      { return nil, nil }

// recorded contains no panic, so that one fails the test.
func recorded(t testing.TB) *Debuggee {
	ctx := context.WithoutCancel(t.Context())
	target := jdktest.Must(debugger.Open(ctx, "../../../testdata/cores/deadlock-jdk21.core.zst", debugger.Options{}))(t)
	t.Cleanup(func() { target.Close() })
	stop := jdktest.Must(target.Stop(ctx, 0))(t)
	db := jdktest.Must(types.Load(ctx, target))(t).At(stop.Memory(ctx))
	return jdktest.Must(New(Subject{
		Model: jdktest.Must(model.Of(db))(t), VM: jdktest.Must(runtime.New(db, stop.Threads))(t), Version: runtime.Version{Feature: 21},
		Heap: emptyHeap{}, Contain: func(call func() error) error { return call() }, Note: func(error) {},
	}))(t)
}

func packet(command jdwp.Command, data []byte) []byte {
	const headerSize = 11
	header := binary.BigEndian.AppendUint32(nil, uint32(headerSize+len(data)))
	return slices.Concat(header, []byte{0, 0, 0, 1, 0, byte(command.Set), command.Number}, data)
}

func everyCommand() (all []jdwp.Command) {
	for _, set := range slices.Sorted(maps.Keys(commands)) {
		for _, number := range slices.Sorted(maps.Keys(commands[set])) {
			all = append(all, jdwp.Command{Set: set, Number: number})
		}
	}
	return all
}

func FuzzConversation(f *testing.F) {
	d := recorded(f)
	thread := binary.BigEndian.AppendUint64(nil, uint64(d.threads.firstObject.Address))
	small := binary.BigEndian.AppendUint64(nil, 1)
	for _, command := range everyCommand() {
		f.Add(packet(command, slices.Concat(thread, small, small, small, small)))
		f.Add(packet(command, slices.Concat(small, small, thread, small)))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		err := jdwp.Converse(bytes.NewReader(input), io.Discard, d.NewSession())
		ends := []error{io.EOF, io.ErrUnexpectedEOF, jdwp.ErrMalformed, jdwp.ErrGoodbye}
		if !slices.ContainsFunc(ends, func(end error) bool { return errors.Is(err, end) }) {
			t.Errorf("it ended with %v", err)
		}
	})
}

// Random bytes are seldom an ID, so this one gives each command real ones, of any kind.
func TestAnyIDInAnyPlaceGetsAReply(t *testing.T) {
	d := recorded(t)
	s, all, random := d.NewSession().(*session), everyCommand(), rand.New(rand.NewPCG(1, 2))
	var ids []jdwp.ID
	for _, thread := range d.threads.listed {
		ids = append(ids, s.idOf(thread.object))
	}
	for _, o := range d.Model.StaticObjects {
		ids = append(ids, s.idOf(o))
	}
	answered := map[jdwp.Command]bool{}
	for range 100_000 {
		var data []byte
		for range 8 {
			class := uint64(random.IntN(len(d.types.all) + 1))
			choices := []uint64{
				uint64(ids[random.IntN(len(ids))]), uint64(ids[random.IntN(len(d.threads.listed))]),
				class, class<<memberBits | random.Uint64N(3), random.Uint64N(4),
			}
			if random.IntN(4) == 0 {
				data = binary.BigEndian.AppendUint32(data, uint32(random.IntN(5)-1))
			} else {
				data = binary.BigEndian.AppendUint64(data, choices[random.IntN(len(choices))])
			}
		}
		command, in := all[random.IntN(len(all))], jdwp.NewReader(data)
		// These take no arguments, and are long.
		if answered[command] && command.Set == jdwp.VirtualMachine {
			continue
		}
		if s.Answer(command, in, &jdwp.Writer{}) == nil && in.Err == nil {
			answered[command] = true
		}
	}
	if len(answered) < len(all)*3/4 {
		t.Errorf("only %d of %d commands ever had an answer", len(answered), len(all))
	}
}
