// Package jshell speaks as much of JDWP as jshell needs of the process that runs its snippets:
// it redefines classes, and it stops a snippet on Ctrl-C. It is no debugger.
//
// The packets are those of the Java Debug Wire Protocol's specification. Every identifier has 8 bytes.
package jshell

import (
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

const handshake = "JDWP-Handshake"

// Connect reaches the jshell that listens at a port of this machine, and serves it on a thread of its own.
func Connect(t *rt.Thread, port int) error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err == nil {
		err = unix.Connect(socket, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: port})
	}
	if err != nil {
		return fmt.Errorf("cannot reach jshell at port %d: %w", port, err)
	}
	s := &session{connection: os.NewFile(uintptr(socket), "jshell"), main: t.VM.NewGlobal(t.Object())}
	t.Spawn("jshell Listener", layout.ServiceThread, s.serve)
	return nil
}

type header struct {
	Length, ID uint32
	Flags      uint8
	// Code is the command set and the command or, in a reply, the error.
	Code uint16
}

const headerSize, replyFlag = 11, 0x80

func (s *session) serve(t *rt.Thread) {
	defer s.connection.Close()
	s.Thread = t
	var err error
	t.Block(func() { _, err = io.CopyN(s.connection, s.connection, int64(len(handshake))) })
	for err == nil {
		var h header
		t.Block(func() { h, s.in, err = readPacket(s.connection) })
		if err != nil {
			return
		}
		s.out = nil
		problem := s.answer(command(h.Code))
		head := header{uint32(headerSize + len(s.out)), h.ID, replyFlag, uint16(problem)}
		reply, _ := binary.Append(nil, binary.BigEndian, head) // its size is fixed
		t.Block(func() { _, err = s.connection.Write(append(reply, s.out...)) })
	}
}

func readPacket(from io.Reader) (h header, body []byte, err error) {
	if err = binary.Read(from, binary.BigEndian, &h); err == nil {
		body, err = io.ReadAll(io.LimitReader(from, int64(h.Length)-headerSize))
	}
	return h, body, err
}

// A session has the command that is being answered, and the objects that jshell has been told of.
type session struct {
	*rt.Thread
	connection *os.File
	in, out    []byte

	main obj.Ref
	// objects are global handles. An identifier is an index plus one, and a class's is that of its mirror.
	objects []obj.Ref
}

func (s *session) take(n int) (taken []byte) {
	if n < 0 || n > len(s.in) {
		s.Throw(rt.IllegalArgumentException, "the packet is too short")
	}
	taken, s.in = s.in[:n], s.in[n:]
	return taken
}

func (s *session) int() int           { return int(int32(binary.BigEndian.Uint32(s.take(4)))) }
func (s *session) id() uint64         { return binary.BigEndian.Uint64(s.take(8)) }
func (s *session) bytes() []byte      { return s.take(s.int()) }
func (s *session) class() *meta.Class { return meta.ClassOf(s.objectOf(s.id(), s.VM.Known.Class)) }

func (s *session) objectOf(id uint64, class *meta.Class) obj.Ref {
	if id-1 >= uint64(len(s.objects)) || !meta.IsInstance(s.objects[id-1], class) {
		s.Throw(rt.IllegalArgumentException, "no such object")
	}
	return s.objects[id-1]
}

func (s *session) putByte(b byte)  { s.out = append(s.out, b) }
func (s *session) putInt(n int)    { s.out = binary.BigEndian.AppendUint32(s.out, uint32(n)) }
func (s *session) putID(id uint64) { s.out = binary.BigEndian.AppendUint64(s.out, id) }

func (s *session) putText(text string) {
	text = classfile.ToUTF8(text)
	s.putInt(len(text))
	s.out = append(s.out, text...)
}

func (s *session) idOf(object obj.Ref) uint64 {
	if object.Oop() == 0 {
		return 0
	}
	if i := slices.IndexFunc(s.objects, object.Same); i >= 0 {
		return uint64(i + 1)
	}
	s.objects = append(s.objects, s.VM.NewGlobal(object))
	return uint64(len(s.objects))
}

func (s *session) putTaggedClass(c *meta.Class) {
	const classTag, interfaceTag = 1, 2
	if c.IsInterface() {
		s.putByte(interfaceTag)
	} else {
		s.putByte(classTag)
	}
	s.putID(s.idOf(c.Mirror()))
}
