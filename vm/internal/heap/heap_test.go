package heap

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"example.com/jvmsa/vm/internal/layout"
)

// A model is the test's own copy of an object.
type model struct {
	id     int32
	fields []*model
}

// A mutator changes a random graph in the heap and in models alike.
type mutator struct {
	*testing.T
	*Heap
	thread      layout.Thread
	node, array *layout.Klass
	weak        *layout.Klass
	roots       []oop
	models      []*model
}

const (
	idOffset, firstField, nodeSize = layout.HeaderSize, layout.ElementsOffset, layout.ElementsOffset + 2*layout.WordSize
)

func newKlass(kind layout.KlassKind, helper int32, references ...int32) *layout.Klass {
	k := &layout.New[layout.InstanceKlass]().Klass
	k.Kind, k.LayoutHelper, k.References = kind, helper, layout.NewArray(nil, references)
	return k
}

func newMutator(t *testing.T, limit, initial, roots int) *mutator {
	t.Helper()
	return newMutatorWith(t, Settings{Limit: limit, Initial: initial}, roots)
}

func newMutatorWith(t *testing.T, settings Settings, roots int) *mutator {
	t.Helper()
	h, err := New(settings)
	if err != nil || layout.NarrowReferences != settings.Narrow {
		t.Fatalf("references take %d bytes: %v", 1<<layout.ReferenceShift, err)
	}
	secondField := firstField + int32(1)<<layout.ReferenceShift
	shared := layout.Shared
	shared.FillerKlass = newKlass(layout.TypeArrayKind, layout.ArrayLayoutHelper(layout.BooleanType+6, 2))
	shared.ReferentOffset, shared.DiscoveredOffset, shared.PendingReferences = firstField, secondField, 0
	m := &mutator{
		T: t, Heap: h, roots: make([]oop, roots), models: make([]*model, roots),
		node:  newKlass(layout.InstanceKind, nodeSize, firstField, secondField),
		array: newKlass(layout.ObjArrayKind, layout.ArrayLayoutHelper(layout.ObjectType, layout.ReferenceShift)),
		weak:  newKlass(layout.ReferenceKind, nodeSize, shared.DiscoveredOffset),
	}
	m.weak.Instance().ReferenceType = layout.WeakReference
	return m
}

func (m *mutator) VisitRoots(visit func(*oop), _ func(*layout.Klass)) {
	for i, o := range m.roots {
		if o != 0 {
			visit(&m.roots[i])
		}
	}
}

func (m *mutator) Unload(*layout.ClassLoaderData) { m.Error("no loader should die") }

// allocate returns 0 when the heap is full. An array's length is its id.
func (m *mutator) allocate(k *layout.Klass, id int32) oop {
	size := k.InstanceSize()
	if k == m.array {
		size = k.ArraySize(int(id))
	}
	o := m.Allocate(&m.thread, size)
	if o == 0 {
		if Retire(&m.thread); !m.MakeRoom(m, size, false) {
			return 0
		}
		o = m.Allocate(&m.thread, size)
	}
	o.Format(k.Address())
	*o.Field(idOffset).I32() = id
	return o
}

func (m *mutator) compare(o oop, want *model, seen map[*model]oop) {
	if at, ok := seen[want]; ok || want == nil {
		if at != o {
			m.Fatalf("a reference is %#x, and should be %#x", o, at)
		}
		return
	}
	if seen[want] = o; o == 0 || *o.Field(idOffset).I32() != want.id {
		m.Fatalf("object %d is not at %#x", want.id, o)
	}
	for i, field := range want.fields {
		m.compare(o.Slot(i).Reference(), field, seen)
	}
}

// verify also walks the spaces, as a debugger does.
func (m *mutator) verify() {
	Retire(&m.thread)
	seen := map[*model]oop{}
	for i, root := range m.roots {
		m.compare(root, m.models[i], seen)
	}
	for _, space := range []layout.Space{m.Old, m.Eden, m.From} {
		at := space.Bottom
		for at < space.Top {
			at = at.Plus(oop(at).Size())
		}
		if at != space.Top {
			m.Fatalf("the objects of a space end at %#x, not at its top %#x", at, space.Top)
		}
	}
}

func TestCollectionsKeepTheGraph(t *testing.T) {
	defer func(usual time.Duration) { worthHelping = usual }(worthHelping)
	worthHelping = 0
	for _, workers := range []int{1, 4} {
		for _, narrow := range []bool{false, true} {
			settings := Settings{Limit: 8 * megabyte, Workers: workers, Narrow: narrow}
			t.Run(fmt.Sprintf("%+v", settings), func(t *testing.T) { mutateAndCollect(t, settings) })
		}
	}
}

func mutateAndCollect(t *testing.T, settings Settings) {
	const roots, steps = 300, 400_000
	m, random := newMutatorWith(t, settings, roots), rand.New(rand.NewPCG(1, 2))
	for step := range int32(steps) {
		a, b := random.IntN(roots), random.IntN(roots)
		switch choice := random.IntN(1000); {
		case choice < 20:
			length := random.Int32N(300)
			if step%5000 < 10 {
				length = 140_000 // too large for eden
			}
			if o := m.allocate(m.array, length); o != 0 {
				m.roots[a], m.models[a] = o, &model{length, make([]*model, length)}
			}
		case choice < 550:
			if o := m.allocate(m.node, step); o != 0 {
				m.roots[a], m.models[a] = o, &model{step, make([]*model, 2)}
			}
		case m.models[a] != nil && len(m.models[a].fields) > 0:
			i := random.IntN(len(m.models[a].fields))
			Store(m.roots[a].Slot(i), m.roots[b])
			m.models[a].fields[i] = m.models[b]
		}
		if step%3000 == 0 {
			if Retire(&m.thread); step%60_000 == 0 {
				m.CollectAll(m, false)
			} else {
				m.CollectYoung(m)
			}
			m.verify()
		}
	}
}

func TestTheLimitIsReachedAndNotPassed(t *testing.T) {
	const limit = 4 * megabyte
	m := newMutator(t, limit, 0, 1)
	count := 0
	for o := m.allocate(m.node, 0); o != 0; o = m.allocate(m.node, 0) {
		Store(o.Field(firstField), m.roots[0])
		m.roots[0] = o
		count++
	}
	if size := count * nodeSize; size > limit || size < limit*9/10 {
		t.Errorf("a heap of %d bytes held %d", limit, size)
	}
	if m.roots[0] = 0; m.allocate(m.array, limit/layout.WordSize*3/4) == 0 {
		t.Error("the space did not come back")
	}
}

func TestTheInitialSizePutsOffFullCollections(t *testing.T) {
	const arrays, length = 5, 20 * megabyte / layout.WordSize
	for initial, wantFull := range map[int]bool{0: true, 128 * megabyte: false} {
		m := newMutator(t, 256*megabyte, initial, arrays)
		for i := range m.roots {
			m.roots[i] = m.allocate(m.array, length)
		}
		if m.MakeRoom(m, 0, false); (m.Stats().Full > 0) != wantFull {
			t.Errorf("from %d bytes, the heap had %d full collections", initial, m.Stats().Full)
		}
	}
}

func TestWeakReferences(t *testing.T) {
	for name, collect := range map[string]func(*mutator){
		"young": func(m *mutator) { m.CollectYoung(m) },
		"full":  func(m *mutator) { m.CollectAll(m, false) },
	} {
		t.Run(name, func(t *testing.T) {
			const toLive, toDead, live = 0, 1, 2
			m := newMutator(t, 4*megabyte, 0, 3)
			m.roots[toLive], m.roots[toDead], m.roots[live] = m.allocate(m.weak, 0), m.allocate(m.weak, 0), m.allocate(m.node, 0)
			Store(referent(m.roots[toLive]), m.roots[live])
			Store(referent(m.roots[toDead]), m.allocate(m.node, 0))
			Retire(&m.thread)
			collect(m)
			if referent(m.roots[toLive]).Reference() != m.roots[live] {
				t.Error("a reference did not follow its live referent")
			}
			if referent(m.roots[toDead]).Reference() != 0 || layout.Shared.PendingReferences != m.roots[toDead] {
				t.Error("a reference to garbage was not cleared and queued")
			}
		})
	}
}
