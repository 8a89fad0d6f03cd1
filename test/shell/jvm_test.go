package shell

import (
	"os/exec"
	"path/filepath"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
)

func TestOnOurOwnVM(t *testing.T) {
	t.Parallel()
	jdk, jvm := jdktest.Require(t, 25), filepath.Join(t.TempDir(), "jvm")
	jdktest.Output(t, exec.Command("go", "build", "-trimpath", "-o", jvm, "example.com/jvmsa/cmd/jvm"))
	p := jdk.Launch(t, exec.Command(jvm, "--java-home", jdk.Home, "-Xmx64m", "-cp", jdk.ClassPath(t), "Deadlock"))
	p.Await(t, "READY")
	for _, target := range []string{p.Target(), snapshotOf(t, p)} {
		for line, phrase := range map[string]string{
			"up; where":                "> #1\tat Deadlock$1.run",
			"whatis $thread+16":        "an object of class Deadlock$1",
			"whatis $tid":              `JavaThread of "transfer"`,
			"whatis $sp":               `in the stack of "transfer"`,
			"whatis Deadlock":          "InstanceKlass of Deadlock",
			"peek $sp-64 32":           "Method of Deadlock.transfer()V",
			"types JavaThread $tid":    "_stack_base",
			"disasm JVM_IHashCode":     "JVM_IHashCode in jvm",
			"jhisto":                   "\tDeadlock$Ledger\n",
			"jinfo --sysprops":         "java.home = ",
			"report -o - | grep holds": "A deadlock holds up 2 threads",
		} {
			satest.Contains(t, satest.Text(t, "shell", target, "-c", "thread transfer > /dev/null; "+line), phrase)
		}
	}
}
