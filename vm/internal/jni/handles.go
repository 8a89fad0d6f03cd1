package jni

import (
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/rt"
	"example.com/jvmsa/vm/internal/thread"
)

// maxLocalCapacity is HotSpot's. A thread has room for far more, whatever was asked for.
const maxLocalCapacity = 1 << 16

type localFrame struct {
	mark     rt.HandleMark
	previous *localFrame
}

func (e *env) dropFrames(keep *localFrame) {
	for e.frames != keep && e.frames != nil {
		dropped := e.frames
		e.frames = dropped.previous
		free(layout.AddressOf(dropped))
	}
}

func ensureLocalCapacity(_ *rt.Thread, a *arguments) rt.Value {
	if capacity := a.int(); capacity < 0 || capacity > maxLocalCapacity {
		return rt.Int(statusError)
	}
	return rt.Int(0)
}

func pushLocalFrame(t *rt.Thread, a *arguments) rt.Value {
	outcome := ensureLocalCapacity(t, a)
	if outcome.Int() == 0 {
		e, frame := envOf(t), layout.At[localFrame](malloc(t, layout.SizeOf[localFrame]()))
		*frame, e.frames = localFrame{t.Mark(), e.frames}, frame
	}
	return outcome
}

func popLocalFrame(t *rt.Thread, a *arguments) rt.Value {
	survivor := a.ref().Oop()
	if e := envOf(t); e.frames != nil {
		t.Release(e.frames.mark)
		e.dropFrames(e.frames.previous)
	}
	return t.Local(survivor).Value()
}

func newLocalRef(_ *rt.Thread, a *arguments) rt.Value      { return a.ref().Value() }
func newGlobalRef(_ *rt.Thread, a *arguments) rt.Value     { return theVM.NewGlobal(a.ref()).Value() }
func newWeakGlobalRef(_ *rt.Thread, a *arguments) rt.Value { return theVM.NewWeak(a.ref()).Value() }

func deleteLocalRef(t *rt.Thread, a *arguments) rt.Value {
	t.DeleteLocal(a.handle())
	return rt.Void
}

func deleteGlobalRef(_ *rt.Thread, a *arguments) rt.Value {
	theVM.DeleteHandle(a.handle())
	return rt.Void
}

func isSameObject(_ *rt.Thread, a *arguments) rt.Value { return rt.Bool(a.ref().Same(a.ref())) }

// refTypes maps a handle's tag to its jobjectRefType. 0 is JNIInvalidRefType.
var refTypes = [4]int32{thread.LocalHandle: 1, thread.GlobalHandle: 2, thread.WeakHandle: 3}

func getObjectRefType(_ *rt.Thread, a *arguments) rt.Value {
	if ref := a.handle(); ref != rt.Null {
		return rt.Int(refTypes[ref.Kind()])
	}
	return rt.Int(0)
}
