package analysis

import (
	"cmp"
	"encoding/binary"
	"net/netip"
	"slices"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
)

const socketChannel = "sun.nio.ch.SocketChannelImpl"

// callNeeds are for the system calls that say what is waited for, where the Java frames do not.
var callNeeds = map[string]look.Need{
	"read": look.Input, "write": look.Output, "connect": look.Connect, "accept": look.Accept, "wait": look.Child,
	"poll": look.Events, "select": look.Events, "epoll_wait": look.Events, "sigwait": look.Events,
	"flock": look.FileLock, "fcntl": look.FileLock, "open": look.Open, "sleep": look.Sleep,
}

// nativeWait returns nil unless a thread in native code is blocked in the kernel.
func (o *observer) nativeWait(t thread) *look.Wait {
	os, frames := osThread(t), o.frames(t)
	if os == nil {
		return nil
	}
	need, _ := look.KernelNeed(frames)
	call := os.Call(o.model.Memory)
	if call == nil && os.CPU() == nil && o.Kernel != nil {
		call = o.Kernel.Tasks[os.ID].Call
	}
	if call == nil && (os.CPU() != nil || need == "") {
		return nil
	}
	w := &look.Wait{For: need, Call: call, FD: -1}
	if call != nil {
		w.For, w.FD, w.Timed = cmp.Or(need, needOfCall(call)), call.FD, call.Timed
		if holder := o.byNID[call.Holder]; holder != nil && call.Holder != 0 {
			w.For, w.Owners = look.NativeLock, []*look.Thread{o.thread(holder)}
			if call.Joins {
				w.For = look.End
			}
		}
	}
	o.addPeer(w, frames)
	w.Routine = o.isRoutine(t, w)
	return w
}

func (o *observer) isRoutine(t thread, w *look.Wait) bool {
	switch frames := o.frames(t); {
	case t.Name == "main":
	case w.For == look.Child:
		return !slices.ContainsFunc(frames, func(f runtime.Frame) bool {
			return look.IsOwn(f) && f.Method != "run" && !strings.HasPrefix(f.Method, "lambda$")
		})
	case w.For == look.Input && look.ReadsResponse(frames):
		return slices.ContainsFunc(frames, func(f runtime.Frame) bool {
			return look.IsOwn(f) && !look.IsHTTPClient(f) && o.ahead(f).Repeats
		})
	}
	return false
}

func needOfCall(call *debugger.Call) look.Need {
	switch {
	case call.Name == "poll" && call.Writes:
		return look.Output
	case call.Name == "poll" && call.FD >= 0:
		return look.Input
	}
	return cmp.Or(callNeeds[call.Name], look.System)
}

// addPeer says what Java knows of the other party.
func (o *observer) addPeer(w *look.Wait, frames []runtime.Frame) {
	// The program's own frame often has the socket where compiled frames of the JDK have dropped it.
	if own := look.OwnDepth(frames); own > 0 {
		frames = frames[:own+1]
	}
	switch w.For {
	case look.Child:
		process := o.held(frames, func(p oops.Object) bool { return p.Is("java.lang.Process") })
		w.Child = o.number(process.Get("pid"))
	case look.Lookup:
		w.Peer = o.text(oops.ValueOf(o.held(frames, func(name oops.Object) bool { return name.Is("java.lang.String") }), nil))
	case look.Input, look.Output, look.Connect:
		if slices.ContainsFunc(frames, func(f runtime.Frame) bool {
			return look.IsJDKClass(f.Class) &&
				strings.Contains(f.Class, "Socket")
		}) {
			o.addSocket(w, o.held(frames, isSocket))
		}
	}
}

func isSocket(o oops.Object) bool {
	return o.Is("java.net.SocketImpl") || o.Is(socketChannel) ||
		strings.HasPrefix(o.Klass.Name, "java.net.Socket") && o.Has("impl")
}

func (s *Subject) addSocket(w *look.Wait, socket oops.Object) {
	// A Socket or a stream has an implementation, which may hand on to another.
	for _, field := range []string{"impl", "delegate"} {
		socket = cmp.Or(s.object(socket.Get(field)), socket)
	}
	address, port := socket.Get("address"), socket.Get("port")
	if socket.Has("remoteAddress") {
		remote := socket.Get("remoteAddress").Get("holder")
		address, port = remote.Get("addr"), remote.Get("port")
	}
	if fd := s.number(socket.Get("fd").Get("fd")); w.FD < 0 && fd > 0 {
		w.FD = fd
	}
	if ip := s.ipOf(s.object(address)); ip.IsValid() {
		w.Peer = netip.AddrPortFrom(ip, uint16(s.number(port))).String()
		if host := s.text(address.Get("holder").Get("hostName")); host != "" && host != ip.String() {
			w.Peer += " (" + host + ")"
		}
	} else if look.FileOf(s.Kernel, w.FD).Socket == nil {
		w.Peer = "a socket"
	}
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
