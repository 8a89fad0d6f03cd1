package jshell

import (
	"slices"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/config"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
	"example.com/jvmsa/vm/internal/stack"
)

// To stop a snippet, jshell suspends the VM, looks for the frame of its agent, reads and writes
// the agent's fields, and has the thread throw. Nothing is really suspended here. Instead,
// the thread throws only if it is still inside the agent.

func (s *session) answerForStop(c command) (known bool) {
	switch c {
	case suspend, resume:
	case allThreads: // snippets run on the main thread
		s.putInt(1)
		s.putID(s.idOf(s.main))
	case frames:
		s.putAgentFrame()
	case thisObject:
		s.id()
		s.putByte('L')
		s.putID(s.id()) // see putAgentFrame
	case classOfObject:
		s.putTaggedClass(meta.TypeOf(s.objectOf(s.id(), s.VM.Known.Object)))
	case getValues, setValues:
		s.accessFields(c == setValues)
	case stop:
		s.id()
		s.stopSnippet(s.objectOf(s.id(), s.VM.Known.Throwable))
	default:
		return s.describeClass(c)
	}
	return true
}

func (s *session) describeClass(c command) (known bool) {
	putMember := func(id uint64, name, descriptor string, flags classfile.Flags) {
		s.putID(id)
		s.putText(name)
		s.putText(descriptor)
		s.putText("") // the generic signature
		s.putInt(int(flags))
	}
	switch c {
	case signature:
		s.putText(s.class().Descriptor())
		s.putText("")
	case superclass:
		var mirror obj.Ref
		if super := s.class().Super; super != nil {
			mirror = super.Mirror()
		}
		s.putID(s.idOf(mirror))
	case interfaces:
		class := s.class()
		s.putInt(len(class.Interfaces))
		for _, super := range class.Interfaces {
			s.putID(s.idOf(super.Mirror()))
		}
	case fields:
		class := s.class()
		s.putInt(len(class.Fields))
		for _, f := range class.Fields {
			putMember(fieldID(f), f.Name, f.Descriptor, f.Flags)
		}
	case methods:
		class := s.class()
		s.putInt(len(class.Methods))
		for _, m := range class.Methods {
			putMember(uint64(m.Slot+1), m.Name, m.Descriptor, m.Flags)
		}
	default:
		return false
	}
	return true
}

func fieldID(f *meta.Field) uint64 { return uint64(f.Class.Klass.Address())<<16 | uint64(f.Slot) }

// agentFrame finds the frame through which a thread runs a snippet.
func agentFrame(t *rt.Thread) (found stack.Frame, ok bool) {
	for f := range t.Frames() {
		if m := f.Method; m.Class.ExternalName() == config.ShellAgent && (m.Name == "invoke" || m.Name == "varValue") {
			return f, true
		}
	}
	return found, false
}

// putAgentFrame shows the one frame that matters. Its identifier is that of its receiver.
func (s *session) putAgentFrame() {
	s.AtSafepoint("ThreadDump", func() {
		var f stack.Frame
		found := false
		if main := s.VM.Running(s.main); main != nil {
			f, found = agentFrame(main)
		}
		if s.putInt(int(obj.Bool(found))); found {
			s.putID(s.idOf(s.Local(f.Reference(0))))
			s.putTaggedClass(f.Method.Class)
			s.putID(uint64(f.Method.Slot + 1))
			s.putID(uint64(f.BCI))
		}
	})
}

// accessFields reads booleans and references, and writes booleans.
func (s *session) accessFields(write bool) {
	object, count := s.objectOf(s.id(), s.VM.Known.Object), s.int()
	if !write {
		s.putInt(count)
	}
	declared := meta.TypeOf(object).Fields
	for range count {
		id := s.id()
		switch i := slices.IndexFunc(declared, func(f *meta.Field) bool { return fieldID(f) == id }); {
		case i >= 0 && declared[i].Kind() == 'Z' && write:
			declared[i].Set(object, obj.Bool(s.take(1)[0] != 0))
		case i >= 0 && declared[i].Kind() == 'Z':
			s.out = append(s.out, 'Z', byte(declared[i].Get(s, object)))
		case i >= 0 && declared[i].Kind() == 'L' && !write:
			s.putByte('L')
			s.putID(s.idOf(declared[i].Get(s, object).Ref()))
		default:
			s.Throw(rt.IllegalArgumentException, "no such field")
		}
	}
}

func (s *session) stopSnippet(throwable obj.Ref) {
	s.AtSafepoint("StopThread", func() {
		main := s.VM.Running(s.main)
		if main == nil {
			return
		}
		main.AtNextPoll = func() {
			main.VM.Known.ThreadInterrupted.Set(main.Object(), obj.Bool(false))
			if _, inSnippet := agentFrame(main); inSnippet {
				main.ThrowRef(throwable)
			}
		}
		s.VM.Known.ThreadInterrupted.Set(s.main, obj.Bool(true)) // in case it is waiting
		main.Interrupt()
	})
}
