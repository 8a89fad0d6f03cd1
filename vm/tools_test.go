package vm_test

import (
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
)

// tool is one of the JDK's own, on HotSpot.
func tool(t *testing.T, name string) machine {
	return machine{jdktest.Require(t, 25).Tool(name), "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"}
}

func TestManagementBeans(t *testing.T) {
	t.Parallel()
	args := []string{"-Xmx128m", "-cp", programPath(t), "Beans", t.TempDir()}
	expectSame(t, outcome{Stdout: hotSpot(t).with("-XX:+UseSerialGC").succeed(t, args...)}, ours(t).run(t, args...))
}

// stuck starts a program that has a deadlock and 1,234 instances of Stuck$Token.
func stuck(t *testing.T, options ...string) process {
	t.Helper()
	p := ours(t).with("-Xmx64m").with(options...).start(t, nativeArguments(t, "Stuck")...)
	p.readThrough(t, "READY")
	return p
}

func TestTheToolsOfTheJDK(t *testing.T) {
	t.Parallel()
	p, dir := stuck(t, "-Dcolour=red"), t.TempDir()
	pid, dump := p.target(), filepath.Join(dir, "heap.hprof")
	script := writeFile(t, "commands", strings.Join([]string{
		"help", "help GC.heap_dump", "VM.version", "VM.uptime", "VM.command_line", "VM.set_flag HeapDumpPath '/a b'", "VM.flags", "VM.system_properties",
		"VM.classloader_stats", "VM.log what=gc", "GC.run", "GC.heap_info", "GC.finalizer_info", "Compiler.codecache", "Thread.vthread_scheduler",
		"Thread.dump_to_file -format=json " + dir + "/threads.json", "ManagementAgent.status",
	}, "\n"))
	satest.Contains(t, tool(t, "jcmd").succeed(t, pid, "-f", script), "Thread.print", "[-overwrite]", "JDK 25", "java_command: Stuck", "-XX:HeapDumpPath=/a b",
		"-XX:MaxHeapSize=67108864", "colour=red", "AppClassLoader", "eden space", "CodeCache: size", "Created "+dir, "Agent: disabled")
	if log := p.readThrough(t, "Pause Full (Diagnostic Command)"); strings.Contains(log, "Full thread dump") {
		t.Errorf("attaching has left a thread dump in the program's output:\n%s", log)
	}
	if got := tool(t, "jcmd").run(t, pid, "GC.run", "-frobnicate"); got.Status != 1 || !strings.Contains(got.Stderr, "Unknown argument '-frobnicate'") {
		t.Errorf("a bad argument: %+v", got)
	}
	satest.Contains(t, tool(t, "jps").succeed(t, "-lv"), pid+" Stuck -Xmx64m -Dcolour=red")
	satest.Contains(t, tool(t, "jstack").succeed(t, "-l", pid), "Locked ownable synchronizers", "Java stack information", "Found 1 deadlock.")
	satest.Contains(t, tool(t, "jinfo").succeed(t, "-flag", "HeapDumpPath", pid), "-XX:HeapDumpPath=/a b")
	satest.Contains(t, tool(t, "jmap").succeed(t, "-histo:live", pid), "1234          19744  Stuck$Token")
	lines := strings.Split(tool(t, "jstat").succeed(t, "-gccause", "-t", pid), "\n")
	if full := slices.Index(strings.Fields(lines[0]), "FGC"); strings.Fields(lines[1])[full] != "3" || !strings.Contains(lines[1], "Heap Inspection") {
		t.Errorf("jstat does not show the program's full collection and the tools' two:\n%s", strings.Join(lines, "\n"))
	}
	satest.Contains(t, tool(t, "jmap").succeed(t, "-dump:live,file="+dump, pid), "Heap dump file created")
	satest.Contains(t, readDump(t, dump, "Stuck$Token"), "1234 instances, all reachable", "thread left in Stuck")
}

// readDump has VisualVM's parser describe a heap dump.
func readDump(t *testing.T, path, class string) string {
	t.Helper()
	reader := installed(t, "usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar")
	return hotSpot(t).succeed(t, "-cp", classes(t, "dumps", reader)+":"+reader, "ReadDump", path, class)
}

func TestOnlyTheSameUserAttaches(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		jdktest.Unavailable(t, errors.New("only root can act as another user"))
	}
	socket := "/tmp/.java_pid" + stuck(t, "-XX:+StartAttachListener").target()
	if mode := jdktest.Must(os.Stat(socket))(t).Mode(); mode.Perm() != 0o600 {
		t.Errorf("the socket has mode %v", mode)
	}
	jdktest.Check(t, os.Chmod(socket, 0o666)) // so that the peer's credentials are all that stands in the way
	ask := func(user uintptr, request string) string {
		connected := make(chan net.Conn)
		go func() {
			runtime.LockOSThread() // for good, since the raw call changes this thread's user alone
			_, _, _ = syscall.RawSyscall(syscall.SYS_SETRESUID, ^uintptr(0), user, ^uintptr(0))
			connection, _ := net.Dial("unix", socket)
			_, _, _ = syscall.RawSyscall(syscall.SYS_SETRESUID, ^uintptr(0), 0, ^uintptr(0))
			connected <- connection
		}()
		connection := <-connected
		defer connection.Close()
		_, _ = io.WriteString(connection, request) // a stranger may be cut off by now
		reply, _ := io.ReadAll(connection)
		return string(reply)
	}
	const version = "1\x00jcmd\x00VM.version\x00\x00\x00"
	if stranger, garbled, owner := ask(65534, version), ask(0, "7\x00"), ask(0, version); stranger != "" || garbled != "101\n" || !strings.HasPrefix(owner, "0\njvmsa") {
		t.Errorf("another user got %q, a bad request %q, and the owner %q", stranger, garbled, owner)
	}
}

func freePort(t *testing.T) string {
	t.Helper()
	listener := jdktest.Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// jmxOptions serve JMX on loopback to the user "reader" with the password "secret".
func jmxOptions(t *testing.T, port string) []string {
	t.Helper()
	const prefix = "-Dcom.sun.management.jmxremote."
	return []string{
		prefix + "port=" + port, prefix + "rmi.port=" + port, prefix + "host=127.0.0.1", "-Djava.rmi.server.hostname=127.0.0.1", prefix + "ssl=false",
		prefix + "password.file=" + writeFile(t, "passwords", "reader secret\n"), prefix + "access.file=" + writeFile(t, "access", "reader readonly\n"),
	}
}

func TestRemoteJMX(t *testing.T) {
	t.Parallel()
	port := freePort(t)
	stuck(t, jmxOptions(t, port)...)
	client := hotSpot(t).with("-cp", programPath(t), "JmxClient", port)
	satest.Contains(t, client.succeed(t, "reader", "secret"), "jvmsa\n64\n", "java.lang")
	client.expect(t, "refused\n", "reader", "wrong")
}
