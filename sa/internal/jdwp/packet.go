// Package jdwp is the server's end of the Java Debug Wire Protocol: who may connect, and how packets are framed.
// It knows nothing of a JVM. Its numbers and layouts are those of the JDWP specification of Java SE 25.
package jdwp

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
)

// MaxCommand and MaxReply are the most data that a packet may have, in bytes.
const (
	MaxCommand = 16 << 20
	MaxReply   = 256 << 20
)

// ErrMalformed ends a connection.
var ErrMalformed = errors.New("it sent a malformed or oversized packet")

const (
	headerSize = 11
	replyFlag  = 0x80
)

type header struct {
	Length, Serial uint32
	Flags          byte
	// Code is a command, or a reply's error.
	Code [2]byte
}

func (h header) command() Command { return Command{CommandSet(h.Code[0]), h.Code[1]} }

func readCommand(r io.Reader) (h header, data []byte, err error) {
	if err := binary.Read(r, binary.BigEndian, &h); err != nil {
		return h, nil, err
	}
	if h.Length < headerSize || h.Length > headerSize+MaxCommand || h.Flags&replyFlag != 0 {
		return h, nil, ErrMalformed
	}
	// Memory is taken as the bytes come, and not on the word of the length.
	var body bytes.Buffer
	_, err = io.CopyN(&body, r, int64(h.Length-headerSize))
	return h, body.Bytes(), err
}

func writePacket(w io.Writer, h header, data []byte) error {
	h.Length = uint32(headerSize + len(data))
	packet, err := binary.Append(make([]byte, 0, h.Length), binary.BigEndian, h)
	if err == nil {
		_, err = w.Write(append(packet, data...))
	}
	return err
}

func writeReply(w io.Writer, serial uint32, code Error, data []byte) error {
	return writePacket(w, header{Serial: serial, Flags: replyFlag, Code: [2]byte{byte(code >> 8), byte(code)}}, data)
}

// writeStart sends the one event that needs no request: the VM has started, in a thread, and all of it is suspended.
func writeStart(w io.Writer, thread ID) error {
	const composite, suspendAll, vmStart, noRequest = 100, 2, 90, 0
	var event Writer
	event.Byte(suspendAll)
	event.Int(1)
	event.Byte(vmStart)
	event.Int(noRequest)
	event.ID(thread)
	return writePacket(w, header{Code: [2]byte{byte(Event), composite}}, event.data)
}
