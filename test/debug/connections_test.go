package debug

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
)

const (
	handshake = "JDWP-Handshake"
	// A header has the length, a serial number, flags and the command.
	allClasses = "\x00\x00\x00\x0b" + "\x00\x00\x00\x01" + "\x00" + "\x01\x14"
	dispose    = "\x00\x00\x00\x0b" + "\x00\x00\x00\x02" + "\x00" + "\x01\x06"
)

func dial(t *testing.T, server *satest.DebugServer, text string) net.Conn {
	t.Helper()
	conn := jdktest.Must(net.Dial("tcp", server.Address))(t)
	t.Cleanup(func() { conn.Close() })
	jdktest.Must(io.WriteString(conn, text))(t)
	return conn
}

// rest returns all that the server sends until it closes the connection.
func rest(conn net.Conn) string {
	received, _ := io.ReadAll(conn) // it resets one whose bytes it has not read
	return string(received)
}

func TestABadPacketClosesOnlyItsConnection(t *testing.T) {
	t.Parallel()
	server := satest.Debug(t, satest.Recorded(21))
	bystander := dial(t, server, handshake)
	for _, bad := range []string{
		"GET / HTTP/1.1\r\n\r\n",
		handshake + "\x00\x00\x00\x0a" + allClasses[4:],
		handshake + "\x7f\xff\xff\xff" + allClasses[4:],
		handshake + allClasses[:8] + "\x80\x00\x00",
		handshake + allClasses[:9] + "\x02\x01", // with no class to ask about
	} {
		if got := rest(dial(t, server, bad+allClasses)); strings.Contains(got, "Ljava/lang/Object;") {
			t.Errorf("after %q, it went on", bad)
		}
	}
	jdktest.Must(io.WriteString(bystander, allClasses+dispose))(t)
	satest.Contains(t, rest(bystander), "LDeadlock$Ledger;")
	satest.Contains(t, server.Stop(t), "does not speak JDWP", "malformed or oversized")
}

func TestClientsThatComeAndGoLeaveNothing(t *testing.T) {
	t.Parallel()
	server := satest.Debug(t, satest.Recorded(21))
	before := len(satest.OpenFiles(server.PID))
	for i := range 20 {
		// Some say goodbye, and the others vanish in the middle of a packet.
		if i%2 == 0 {
			satest.Contains(t, rest(dial(t, server, handshake+allClasses+dispose)), "LDeadlock$Ledger;")
			continue
		}
		conn := dial(t, server, handshake+allClasses+allClasses[:5])
		jdktest.Must(io.ReadFull(conn, make([]byte, len(handshake))))(t)
		conn.Close()
	}
	jdktest.Eventually(t, "each connection is closed", func() bool { return len(satest.OpenFiles(server.PID)) <= before })
}

func TestAnotherUserIsRefused(t *testing.T) {
	t.Parallel()
	jdktest.Long(t)
	if syscall.Geteuid() != 0 {
		jdktest.Unavailable(t, errors.New("only root can be another user"))
	}
	server := satest.Debug(t, satest.Recorded(21))
	script := fmt.Sprintf("exec 3<>/dev/tcp/%s; printf %s >&3; head -c 14 <&3", strings.Replace(server.Address, ":", "/", 1), handshake)
	for uid, want := range map[uint32]string{0: handshake, 65534: ""} {
		cmd := exec.Command("bash", "-c", script)
		cmd.Dir, cmd.SysProcAttr = "/", &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uid, Gid: uid}}
		if got, _ := cmd.Output(); string(got) != want { // the refused one may fail to write, or to read
			t.Errorf("user %d got %q", uid, got)
		}
	}
	satest.Contains(t, server.Stop(t), "another user, uid 65534")
}
