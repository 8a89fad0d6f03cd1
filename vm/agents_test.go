package vm_test

import (
	"archive/zip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
)

// agentJar has only a manifest. Its class is on the class path.
func agentJar(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "agent.jar")
	file := jdktest.Must(os.Create(path))(t)
	archive := zip.NewWriter(file)
	_, err := io.WriteString(jdktest.Must(archive.Create("META-INF/MANIFEST.MF"))(t),
		"Premain-Class: Ag\r\n ent\r\nAgent-Class: Agent\r\nCan-Redefine-Classes: true\r\nCan-Retransform-Classes: TRUE\r\n\r\n")
	jdktest.Check(t, errors.Join(err, archive.Close(), file.Close()))
	return path
}

func TestRedefinition(t *testing.T) {
	t.Parallel()
	args := []string{"-Xmx64m", "-javaagent:" + agentJar(t) + "=x=1", "-cp", classes(t, "agent"), "Redefinitions"}
	// HotSpot's compiled code can go on calling an old method through a constant method handle.
	want := hotSpot(t).with("-Xint").succeed(t, args...)
	for _, m := range []mode{interpreted, mixed, batch} {
		t.Run(m.name, func(t *testing.T) { expectSame(t, outcome{Stdout: want}, ours(t).with(m.options...).run(t, args...)) })
	}
}

func selfAttaching(t *testing.T) []string {
	t.Helper()
	return []string{"-Djdk.attach.allowAttachSelf", "-Dagent=" + agentJar(t), "-cp", classes(t, "agent"), "Patched"}
}

func TestAgentAttachesToARunningVM(t *testing.T) {
	t.Parallel()
	expectAsHotSpot(t, []mode{mixed}, 0, asIs, selfAttaching(t)...)
	for option, refusal := range map[string]string{
		"-XX:-EnableDynamicAgentLoading": "Dynamic agent loading is not enabled",
		"-XX:+DisableAttachMechanism":    "does not support the attach mechanism",
	} {
		if got := ours(t).with(option).run(t, selfAttaching(t)...); got.Status != 1 || got.Stdout != "" || !strings.Contains(got.Stderr, refusal) {
			t.Errorf("with %s: %+v", option, got)
		}
	}
}

func TestSaShowsNewCodeAndOldFrames(t *testing.T) {
	t.Parallel()
	liveAndDead(t, ours(t).hang(t, selfAttaching(t)...), func(t *testing.T, target string) {
		satest.Contains(t, satest.Text(t, "stack", "--locals", target), "Patched.text(Patched.java:13)", "Patched.main(Patched.java:18)")
		listing := satest.Text(t, "bytecode", target, "Patched")
		if strings.Count(listing, "new text") < 3 || strings.Contains(listing, "old text") {
			t.Errorf("the code is not the new one:\n%s", listing)
		}
		satest.Contains(t, satest.Text(t, "verify", target), "No problems")
	})
}
