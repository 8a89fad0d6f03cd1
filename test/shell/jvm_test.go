package shell

import (
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
)

func TestOnOurOwnVM(t *testing.T) {
	t.Parallel()
	p := jdktest.BuildOwnVM(t).Start(t, "Deadlock")
	for _, target := range []string{p.Target(), satest.Snapshot(t, p)} {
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
