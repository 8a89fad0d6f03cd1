package heap

import (
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

// writeClasses returns the files that sa writes.
func writeClasses(t *testing.T, p *jdktest.Process, classes []string) []string {
	t.Helper()
	var files []string
	dir := t.TempDir()
	for _, class := range classes {
		files = append(files, filepath.Join(dir, class+".class"))
		satest.Text(t, "bytecode", p.Target(), class, "-o", files[len(files)-1])
	}
	return files
}

func javap(t *testing.T, jdk jdktest.JDK, args ...string) string {
	t.Helper()
	return jdktest.Output(t, exec.Command(jdk.Tool("javap"), append([]string{"-J-XX:TieredStopAtLevel=1", "-p"}, args...)...))
}

func checkBytecode(t *testing.T, p *jdktest.Process) {
	classes := []string{"Leak", "Leak$Order", "java.lang.Thread", "java.util.concurrent.ConcurrentHashMap", "java.lang.invoke.MethodHandles$Lookup"}
	// The order of methods is lost, so the members are compared as a set.
	members := func(args ...string) []string {
		listing := javap(t, p.JDK, append([]string{"-c", "-l", "-constants"}, args...)...)
		return slices.Sorted(strings.SplitSeq(regexp.MustCompile(`(?m)^}$|{$`).ReplaceAllString(listing, "\n"), "\n\n"))
	}
	original := members(append([]string{"-cp", p.JDK.ClassPath(t)}, classes...)...)
	if diff := cmp.Diff(original, members(writeClasses(t, p, classes)...)); diff != "" {
		t.Errorf("javap sees a difference (-original +sa):\n%s", diff)
	}
	satest.Contains(t, satest.Text(t, "bytecode", p.Target(), "Leak"), "pause(JLjava/util/concurrent/CountDownLatch;)V", `"key "`, "java/lang/Thread.sleep:(J)V")
}

func TestRecordsKeepEveryAttribute(t *testing.T) {
	t.Parallel()
	classes := []string{"Records", "Records$Unit", "Records$Shape", "Records$Empty", "Records$Line", "Records$Group"}
	aboutTheFile := regexp.MustCompile(`(?m)^(Classfile|  Last modified|  SHA-256) .*$`)
	check := func(t *testing.T, jdk jdktest.JDK) {
		dir := t.TempDir()
		jdktest.Output(t, exec.Command(jdk.Tool("javac"), "-J-XX:TieredStopAtLevel=1", "-g", "-d", dir, "testdata/Records.java"))
		ours := javap(t, jdk, append([]string{"-v"}, writeClasses(t, jdk.Start(t, "-cp", dir, "Records"), classes)...)...)
		theirs := javap(t, jdk, append([]string{"-v", "-cp", dir}, classes...)...)
		// Methods and attributes come in another order.
		lines := func(listing string) []string {
			return slices.Sorted(strings.Lines(aboutTheFile.ReplaceAllString(listing, "")))
		}
		if diff := cmp.Diff(lines(theirs), lines(ours)); diff != "" {
			t.Errorf("javap sees a difference (-original +sa):\n%s", diff)
		}
		records := regexp.MustCompile(`(?m)^Record:\n(?: .*\n|\n)*`)
		if want := records.FindAllString(theirs, -1); len(want) != 3 || !slices.Equal(want, records.FindAllString(ours, -1)) {
			t.Errorf("want the components %q; got:\n%s", want, ours)
		}
	}
	for _, release := range jdktest.ReleasesAndNewest() {
		if release >= 17 {
			t.Run(fmt.Sprint("jdk", release), func(t *testing.T) { check(t, jdktest.Require(t, release)) })
		}
	}
}

// subroutineClass is as compilers once wrote a finally block, which javac no longer can. Its main method waits inside that.
func subroutineClass() []byte {
	const utf8, class, method, nameAndType, publicStatic = 1, 7, 10, 12, 9
	file := []byte{0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 49, 0, 14}
	for _, text := range []string{"Subroutine", "java/lang/Object", "Fixture", "ready", "()V", "main", "([Ljava/lang/String;)V", "Code"} {
		file = append(binary.BigEndian.AppendUint16(append(file, utf8), uint16(len(text))), text...)
	}
	return slices.Concat(file,
		[]byte{class, 0, 1, class, 0, 2, class, 0, 3, nameAndType, 0, 4, 0, 5, method, 0, 11, 0, 12}, // entries 9 to 13
		[]byte{0, 0x21, 0, 9, 0, 10, 0, 0, 0, 0},                                                     // the class, without interfaces or fields
		[]byte{0, 1, 0, publicStatic, 0, 6, 0, 7, 0, 1},                                              // main
		[]byte{0, 8, 0, 0, 0, 22, 0, 1, 0, 2, 0, 0, 0, 10},                                           // its code, with two variables
		[]byte{0xa8, 0, 4, 0xb1, 0x4c, 0xb8, 0, 13, 0xa9, 1},                                         // jsr 4; return; astore_1; invokestatic ready; ret 1
		[]byte{0, 0, 0, 0, 0, 0},                                                                     // no handlers, and no more attributes
	)
}

func TestReturnAddressIsNoReference(t *testing.T) {
	t.Parallel()
	jdk, dir := jdktest.Require(t, 17), t.TempDir()
	jdktest.Check(t, os.WriteFile(filepath.Join(dir, "Subroutine.class"), subroutineClass(), 0o600))
	p := jdk.Start(t, "-cp", dir+":"+jdk.ClassPath(t), "Subroutine")
	satest.Contains(t, satest.Text(t, "verify", p.Target()), "No problems")
	frames := satest.JSON[sa.ThreadDump](t, "stack", "--locals", "--thread", "^main$", p.Target()).Threads[0].Frames
	if locals := frames[len(frames)-1].Locals; len(locals) != 1 || locals[0].Name != "arg0" {
		t.Errorf("main has the variables %+v", locals)
	}
}
