package jshell

import (
	"slices"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/config"
	"example.com/jvmsa/vm/internal/instrument"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
)

// A command has its set in the high byte.
type command uint16

const (
	version            command = 1<<8 | 1
	classesBySignature command = 1<<8 | 2
	allThreads         command = 1<<8 | 4
	dispose            command = 1<<8 | 6
	idSizes            command = 1<<8 | 7
	suspend            command = 1<<8 | 8
	resume             command = 1<<8 | 9
	disposeObjects     command = 1<<8 | 14
	capabilities       command = 1<<8 | 17
	redefineClasses    command = 1<<8 | 18
	interfaces         command = 2<<8 | 10
	signature          command = 2<<8 | 13
	fields             command = 2<<8 | 14
	methods            command = 2<<8 | 15
	superclass         command = 3<<8 | 1
	classOfObject      command = 9<<8 | 1
	getValues          command = 9<<8 | 2
	setValues          command = 9<<8 | 3
	frames             command = 11<<8 | 6
	stop               command = 11<<8 | 10
	requestEvent       command = 15<<8 | 1
	thisObject         command = 16<<8 | 3
)

// A problem is the error code of a reply.
type problem uint16

const (
	none            problem = 0
	schemaChange    problem = 64
	notImplemented  problem = 99
	illegalArgument problem = 103
)

func (s *session) answer(c command) (outcome problem) {
	defer s.Release(s.Mark())
	thrown := s.Try(func() {
		if !s.answerForClasses(c) && !s.answerForStop(c) {
			outcome = notImplemented
		}
	})
	switch {
	case thrown == obj.Null:
		return outcome
	case c == redefineClasses: // whatever the reason, jshell then replaces the class by a new one
		return schemaChange
	}
	s.out = nil
	return illegalArgument
}

func (s *session) answerForClasses(c command) (known bool) {
	switch c {
	case version:
		s.putText(config.VMName)
		s.putInt(25)
		s.putInt(0)
		s.putText(s.VM.JDK.Version)
		s.putText(config.VMName)
	case idSizes:
		for range 5 {
			s.putInt(layout.WordSize)
		}
	case capabilities:
		const count, canRedefineClasses = 32, 7
		s.out = make([]byte, count)
		s.out[canRedefineClasses] = 1
	case requestEvent: // JDI always asks for these two, and jshell never waits for one
		const classPrepare, classUnload = 8, 9
		kind := s.take(1)[0]
		if kind != classPrepare && kind != classUnload {
			return false
		}
		s.putInt(int(kind))
	case classesBySignature:
		s.findClasses(string(s.bytes()))
	case redefineClasses:
		var classes []*meta.Class
		var files [][]byte
		for range s.int() {
			classes, files = append(classes, s.class()), append(files, s.bytes())
		}
		instrument.Redefine(s.Thread, classes, files)
	case dispose, disposeObjects:
	default:
		return false
	}
	return true
}

func (s *session) findClasses(descriptor string) {
	const verifiedAndPrepared = 3
	found := slices.DeleteFunc(s.VM.Classes(), func(c *meta.Class) bool {
		return classfile.ToUTF8(c.Descriptor()) != descriptor
	})
	s.putInt(len(found))
	for _, c := range found {
		s.putTaggedClass(c)
		s.putInt(verifiedAndPrepared)
	}
}
