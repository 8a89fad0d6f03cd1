package analysis

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
)

// A peer is the other end of a socket, or a child process.
type peer struct{ name, detail string }

const socketChannel = "sun.nio.ch.SocketChannelImpl"

// socketCalls are the methods, of any release, in which a thread waits for the other end.
var socketCalls = map[string][]string{
	"java.net.SocketInputStream":  {"socketRead0"},
	"java.net.SocketOutputStream": {"socketWrite0"},
	"java.net.PlainSocketImpl":    {"socketConnect"},
	"sun.nio.ch.NioSocketImpl":    {"read", "write", "connect"},
	socketChannel:                 {"read", "write", "connect", "blockingRead", "blockingWriteFully", "blockingConnect", "poll", "pollRead"},
}

// peerOf returns nil unless a thread waits for a socket or a child process.
func (s *Subject) peerOf(t thread) *peer {
	frames := s.frames(t)
	if len(frames) == 0 || frames[0].Kind != runtime.Native && t.Status.State() == runtime.StateRunnable || t.Status.State() == runtime.StateBlocked {
		return nil
	}
	// The program's own frame often has the socket where compiled frames of the JDK have dropped it.
	if own := ownDepth(frames); own > 0 {
		frames = frames[:own+1]
	}
	for _, f := range frames {
		switch {
		case f.Method == "waitFor" && (f.Class == "java.lang.ProcessImpl" || f.Class == "java.lang.UNIXProcess"):
			return s.childProcess(s.held(frames, func(o oops.Object) bool { return o.Is(f.Class) }))
		case slices.Contains(socketCalls[f.Class], f.Method):
			if socket := s.held(frames, isSocket); !s.neverBlocks(socket) {
				return s.socketPeer(socket)
			}
			return nil
		}
	}
	return nil
}

func isSocket(o oops.Object) bool {
	return o.Is("java.net.SocketImpl") || o.Is(socketChannel) || strings.HasPrefix(o.Klass.Name, "java.net.Socket") && o.Has("impl")
}

// neverBlocks is true of an event loop's channel, in whose calls a thread can only be caught passing.
func (s *Subject) neverBlocks(socket oops.Object) bool {
	return socket.Is(socketChannel) && s.number(socket.Get("nonBlocking")) != 0
}

func (s *Subject) childProcess(process oops.Object) *peer {
	child := &peer{"a child process", "A child whose output nobody reads stops once its pipe is full."}
	if !process.IsNull() {
		child.name = fmt.Sprint("child process ", s.number(process.Get("pid")))
	}
	return child
}

func (s *Subject) socketPeer(socket oops.Object) *peer {
	// A Socket or a stream has an implementation, which may hand on to another.
	for _, field := range []string{"impl", "delegate"} {
		socket = cmp.Or(s.object(socket.Get(field)), socket)
	}
	address, port := socket.Get("address"), socket.Get("port")
	if socket.Has("remoteAddress") {
		remote := socket.Get("remoteAddress").Get("holder")
		address, port = remote.Get("addr"), remote.Get("port")
	}
	p, known := &peer{name: "a socket"}, s.openSocket(s.number(socket.Get("fd").Get("fd")))
	if ip := s.ipOf(s.object(address)); ip.IsValid() {
		p.name = netip.AddrPortFrom(ip, uint16(s.number(port))).String()
		if host := s.text(address.Get("holder").Get("hostName")); host != "" && host != ip.String() {
			p.name += " (" + host + ")"
		}
	} else if known != nil {
		p.name = known.Remote.String()
	}
	if known != nil {
		p.detail = known.String()
	}
	return p
}

func (s *Subject) openSocket(fd int) *debugger.Socket {
	if s.Resources == nil || fd <= 0 {
		return nil
	}
	i, found := slices.BinarySearchFunc(s.Resources.Files, fd, func(f debugger.OpenFile, fd int) int { return f.FD - fd })
	if !found {
		return nil
	}
	return s.Resources.Files[i].Socket
}

func (s *Subject) ipOf(address oops.Object) netip.Addr {
	var data []byte
	if address.Is("java.net.Inet4Address") {
		data = binary.BigEndian.AppendUint32(nil, uint32(s.number(address.Get("holder").Get("address"))))
	} else if array := s.object(address.Get("holder6").Get("ipaddress")); !array.IsNull() {
		var err error
		data, err = array.Elements(16)
		s.fieldGap(err)
	}
	ip, _ := netip.AddrFromSlice(data)
	return ip
}
