//go:build soak

package vm_test

import (
	"archive/zip"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
)

// large returns a file that scripts/setup-vm-soak has installed.
func large(t *testing.T, path string) string { return installed(t, filepath.Join("..", path)) }

// largePath is a class path of the drivers in testdata/large, and of the libraries that they drive.
func largePath(t *testing.T) string {
	t.Helper()
	var libraries []string
	for name := range strings.FieldsSeq("byte-buddy byte-buddy-agent asm-all org.jacoco.core org.jacoco.report batik-all xmlgraphics-commons xml-apis-ext") {
		libraries = append(libraries, large(t, "large-programs/usr/share/java/"+name+".jar"))
	}
	path, out := strings.Join(libraries, ":"), filepath.Join(scratch, "large")
	// Debian's JaCoCo and Byte Buddy read no newer class files.
	build(t, append([]string{jdktest.Require(t, 25).Tool("javac"), "--release", "11", "-d", out, "-cp", path}, jdktest.Must(filepath.Glob("testdata/large/*.java"))(t)...)...)
	return out + ":" + path
}

func TestSoakByteBuddy(t *testing.T) {
	expectAsHotSpot(t, []mode{mixed, batch}, 0, asIs, "-XX:+EnableDynamicAgentLoading", "-Dnet.bytebuddy.experimental=true", "-cp", largePath(t), "Advised")
}

func TestSoakBatik(t *testing.T) {
	args := []string{"-Djava.awt.headless=true", "-cp", largePath(t), "Drawing"}
	want := hotSpot(t).succeed(t, args...)
	satest.Contains(t, want, "inked")
	ours(t).expect(t, want, args...)
}

func TestSoakJaCoCo(t *testing.T) {
	bundle := jdktest.Must(zip.OpenReader(large(t, "large-programs/usr/share/java/org.jacoco.agent.jar")))(t)
	defer bundle.Close()
	agent := writeFile(t, "jacocoagent.jar", string(jdktest.Must(fs.ReadFile(bundle, "jacocoagent.jar"))(t)))
	report := func(m machine) string {
		data := filepath.Join(t.TempDir(), "jacoco.exec")
		m.expect(t, "100000\n", "-javaagent:"+agent+"=includes=Grades*,destfile="+data, "-cp", largePath(t), "Grades")
		return m.succeed(t, "-cp", largePath(t), "Coverage", data, filepath.Join(scratch, "large", "Grades.class"))
	}
	want := report(hotSpot(t))
	satest.Contains(t, want, `<counter type="BRANCH" missed="2" covered="5"/>`)
	expectSame(t, outcome{Stdout: want}, outcome{Stdout: report(ours(t))})
}

func TestSoakJShell(t *testing.T) {
	home := newHome(t)
	script := writeFile(t, "script.jsh", "int twice(int n) { return 2 * n; }\nSystem.out.println(twice(21) + System.getProperty(\"java.vm.vendor\"))\n"+
		"int twice(int n) { return n; }\nSystem.out.println(twice(21))\n/exit 7\n")
	got := machine{home + "/bin/jshell"}.run(t, "-J-Djava.util.prefs.userRoot="+t.TempDir(), script)
	if got.Stdout != "42jvmsa\n21\n" || got.Status != 7 {
		t.Errorf("%+v", got)
	}
}

func TestSoakJShellRedefinesAndStops(t *testing.T) {
	machine{newHome(t) + "/bin/java"}.expect(t, "2\ntrue\ntrue\n", "-cp", programPath(t), "Snippets")
}

var gradleNoise = regexp.MustCompile(`(?m)(BUILD SUCCESSFUL|^build on|^ *test on|^There were failing tests).*`)

// awaitDaemons is needed because even Gradle's single-use daemon outlives the command, and writes on.
func awaitDaemons(t *testing.T, userHome string) {
	t.Helper()
	for _, log := range jdktest.Must(filepath.Glob(userHome + "/daemon/*/daemon-*.out.log"))(t) {
		pid := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(log), "daemon-"), ".out.log")
		jdktest.Eventually(t, "Gradle's daemon ends", func() bool {
			command, _ := os.ReadFile("/proc/" + pid + "/cmdline")
			return len(command) == 0
		})
	}
}

func TestSoakGradle(t *testing.T) {
	buildOn := func(home string) (log string, jar map[string][]byte) {
		project, userHome := filepath.Join(t.TempDir(), "counter"), t.TempDir()
		defer awaitDaemons(t, userHome)
		jdktest.Check(t, os.CopyFS(project, os.DirFS("testdata/gradle")))
		log = machine{"env", "JAVA_HOME=" + home, "GRADLE_USER_HOME=" + userHome, large(t, "gradle/bin/gradle")}.succeed(t,
			"--offline", "--no-daemon", "--console=plain", "-p", project, "-Pjunit="+jars(t, "junit4", "hamcrest"), "build")
		return log, readTree(t, filepath.Join(project, "build", "libs"))
	}
	want, wantJar := buildOn(jdktest.Require(t, 25).Home)
	got, gotJar := buildOn(newHome(t))
	satest.Contains(t, got, "build on jvmsa", "test on jvmsa", "startsAtOne PASSED", "isMeantToFail FAILED")
	expectSame(t, outcome{Stdout: gradleNoise.ReplaceAllString(want, "$1")}, outcome{Stdout: gradleNoise.ReplaceAllString(got, "$1")})
	if len(wantJar) != 1 || !cmp.Equal(wantJar, gotJar) {
		t.Error("the jars differ")
	}
}

// tomcatBase makes a server with one page.
func tomcatBase(t *testing.T, home, port string) string {
	t.Helper()
	base := t.TempDir()
	jdktest.Check(t, os.CopyFS(filepath.Join(base, "conf"), os.DirFS(filepath.Join(home, "etc"))))
	for path, content := range map[string]string{
		"conf/server.xml": `<Server port="-1"><Service name="Catalina"><Connector address="127.0.0.1" port="` + port + `"/>` +
			`<Engine name="Catalina" defaultHost="localhost"><Host name="localhost" appBase="webapps"/></Engine></Service></Server>`,
		"webapps/ROOT/index.jsp": `<%= System.getProperty("java.vm.vendor") %> ${6 * 7}`,
		"logs/catalina.out":      "",
		"temp/.keep":             "",
	} {
		jdktest.Check(t, os.MkdirAll(filepath.Dir(filepath.Join(base, path)), 0o700))
		jdktest.Check(t, os.WriteFile(filepath.Join(base, path), []byte(content), 0o600))
	}
	return base
}

func TestSoakTomcat(t *testing.T) {
	home, port, jmxPort := large(t, "large-programs/usr/share/tomcat10"), freePort(t), freePort(t)
	base := tomcatBase(t, home, port)
	options := "-server -Xms128m -XX:MaxRAM=1g -XX:MaxRAMPercentage=50 -XX:+UseG1GC -XX:MaxGCPauseMillis=100 -XX:+ParallelRefProcEnabled -XX:+UseStringDeduplication " +
		"-XX:MaxMetaspaceSize=256m -XX:+AlwaysPreTouch -XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=logs -XX:+ExitOnOutOfMemoryError -XX:ErrorFile=logs/hs_err_%p.log " +
		"-Xlog:gc*,safepoint:file=" + base + "/logs/gc.log:time,uptime,level,tags:filecount=5,filesize=10m " + strings.Join(jmxOptions(t, jmxPort), " ")
	catalina := machine{"env", "JAVA_HOME=" + newHome(t), "CATALINA_BASE=" + base, "CATALINA_PID=" + base + "/pid", "CATALINA_OPTS=" + options, home + "/bin/catalina.sh"}
	read := func(name string) string { return string(jdktest.Must(os.ReadFile(filepath.Join(base, name)))(t)) }
	catalina.succeed(t, "start")
	pid := strings.TrimSpace(read("pid"))
	server := jdktest.Must(os.FindProcess(jdktest.Must(strconv.Atoi(pid))(t)))(t)
	t.Cleanup(func() { _ = server.Kill() }) // it should have ended
	jdktest.Eventually(t, "Tomcat starts", func() bool { return strings.Contains(read("logs/catalina.out"), "Server startup in") })

	response, err := http.Get("http://127.0.0.1:" + port + "/")
	jdktest.Check(t, err)
	defer response.Body.Close()
	satest.Contains(t, string(jdktest.Must(io.ReadAll(response.Body))(t)), "jvmsa 42")
	satest.Contains(t, tool(t, "jcmd").succeed(t, pid, "Thread.print"), "exec-1")
	satest.Contains(t, tool(t, "jstat").succeed(t, "-gcutil", pid), "YGC")
	satest.Contains(t, hotSpot(t).succeed(t, "-cp", programPath(t), "JmxClient", jmxPort, "reader", "secret"), "jvmsa\n512\n", "Catalina")
	satest.Contains(t, read("logs/gc.log"), "Pause Young")

	jdktest.Check(t, server.Signal(syscall.SIGTERM))
	jdktest.Eventually(t, "Tomcat stops", func() bool { return strings.Contains(read("logs/catalina.out"), "Destroying ProtocolHandler") })
	if log := read("logs/catalina.out"); strings.Contains(log, "SEVERE") || strings.Contains(log, "Full thread dump") {
		t.Error(log)
	}
}
