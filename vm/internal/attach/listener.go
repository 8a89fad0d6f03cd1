// Package attach lets jcmd, jstack, jmap, jinfo and the Attach API reach the VM.
//
// A tool makes a file named .attach_pidPID and sends SIGQUIT. The VM then listens on the
// socket /tmp/.java_pidPID, which serves only its own user and root.
package attach

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

const noSocket = -1

var listener = struct {
	started atomic.Bool
	sync.Mutex
	// socket is the one that is bound, and next hands it to the thread.
	socket int
	next   chan int
}{socket: noSocket, next: make(chan int)}

func socketPath() string { return fmt.Sprint("/tmp/.java_pid", os.Getpid()) }

// trusted reports whether a user may use the VM, as HotSpot decides it.
func trusted(uid, gid uint32) bool {
	return uid == 0 || int(uid) == os.Geteuid() && int(gid) == os.Getegid()
}

// Requested reports whether a SIGQUIT has come from a tool that wants to attach.
func Requested() bool {
	for _, dir := range []string{".", "/tmp"} {
		var info unix.Stat_t
		if unix.Stat(fmt.Sprint(dir, "/.attach_pid", os.Getpid()), &info) == nil && trusted(info.Uid, uint32(os.Getegid())) {
			return true
		}
	}
	return false
}

// Listen makes the socket, unless it is there. A cleaner of /tmp may have removed an earlier one.
func Listen(t *rt.Thread) {
	if listener.started.CompareAndSwap(false, true) {
		if thrown := t.Try(func() { t.Spawn("Attach Listener", layout.OrdinaryThread, serve) }); thrown != obj.Null {
			listener.started.Store(false) // the heap may have room when a tool asks again
			t.ThrowRef(thrown)
		}
	}
	if err := renewSocket(); err != nil {
		fmt.Fprintf(os.Stderr, "jvm warning: Tools cannot attach: %s: %v\n", socketPath(), err)
	}
}

func renewSocket() error {
	listener.Lock()
	defer listener.Unlock()
	if _, err := os.Lstat(socketPath()); err == nil && listener.socket != noSocket {
		return nil
	}
	socket, err := bind()
	if err != nil {
		return err
	}
	if listener.socket != noSocket {
		_ = unix.Shutdown(listener.socket, unix.SHUT_RDWR) // which ends the thread's accept
	}
	listener.socket = socket
	go func() { listener.next <- socket }()
	return nil
}

// bind gives the socket its name only once it is private and listening.
func bind() (int, error) {
	socket, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, err
	}
	staging := socketPath() + ".tmp"
	_ = unix.Unlink(staging) // of an earlier process with this id, if there is one
	if err = unix.Bind(socket, &unix.SockaddrUnix{Name: staging}); err == nil {
		const backlog = 5
		err = errors.Join(unix.Chmod(staging, 0o600),
			unix.Lchown(staging, os.Geteuid(), os.Getegid()), unix.Listen(socket, backlog))
	}
	if err == nil {
		err = unix.Rename(staging, socketPath())
	}
	if err != nil {
		unix.Close(socket)
	}
	return socket, err
}

// RemoveSocket is called as the process ends, and as it starts:
// a tool would try the socket of a killed process with the same id.
func RemoveSocket() { _ = unix.Unlink(socketPath()) }

func serve(t *rt.Thread) {
	for {
		var socket int
		t.Block(func() { socket = <-listener.next })
		for serveOne(t, socket) {
		}
		unix.Close(socket)
	}
}

// serveOne reports whether the socket is still good.
func serveOne(t *rt.Thread, socket int) bool {
	var (
		connection *os.File
		request    []string
		err        error
	)
	t.Block(func() {
		if connection, err = accept(socket); connection != nil {
			request = readRequest(connection)
		}
	})
	if connection == nil {
		return !errors.Is(err, unix.EINVAL)
	}
	defer connection.Close()
	status, reply := badRequest, ""
	if request != nil {
		status, reply = answer(t, request[0], [argumentCount]string(request[1:]))
	}
	t.Block(func() {
		_ = connection.SetDeadline(time.Now().Add(replyPatience)) // it is a socket
		fmt.Fprintf(connection, "%d\n%s", status, reply)
	})
	return true
}

// A tool that has stopped holds up the others for no longer than this.
const requestPatience, replyPatience = 5 * time.Second, time.Minute

// accept returns nil for a peer that is not trusted.
func accept(socket int) (*os.File, error) {
	descriptor, _, err := unix.Accept4(socket, unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK)
	if err != nil {
		time.Sleep(10 * time.Millisecond) // perhaps there are no descriptors left
		return nil, err
	}
	if peer, err := unix.GetsockoptUcred(descriptor, unix.SOL_SOCKET, unix.SO_PEERCRED); err != nil ||
		!trusted(peer.Uid, peer.Gid) {
		unix.Close(descriptor)
		return nil, err
	}
	connection := os.NewFile(uintptr(descriptor), "attach")
	return connection, connection.SetDeadline(time.Now().Add(requestPatience))
}

// readRequest returns an operation and its arguments, or nil. Version 1 of the protocol has
// "1", the operation and three arguments, each ended by a zero byte.
func readRequest(connection io.Reader) (words []string) {
	const longestRequest = 256 << 10
	reader := bufio.NewReader(io.LimitReader(connection, longestRequest))
	for i := range 2 + argumentCount {
		word, err := reader.ReadString(0)
		if err != nil || i == 0 && word != "1\x00" {
			return nil
		}
		words = append(words, word[:len(word)-1])
	}
	return words[1:]
}
