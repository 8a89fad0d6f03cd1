package shell

import (
	"syscall"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
)

func TestTyping(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 25).Start(t, "Hung")
	open := func(t *testing.T) *terminal { return openTerminal(t, t.TempDir(), "shell", p.Target()) }

	t.Run("editing", func(t *testing.T) {
		term := open(t)
		term.write("rops java.spXecification.version junk")
		term.press("C-w", "BSpace", "C-a", "p", "C-e", "M-b", "M-b", "Right", "Right", "DC", "Enter")
		term.ends(`sa> props java.specification.version`, `java.specification.version=25`, `sa>`)
		term.press("C-d")
		term.ends(`status 0`)
	})

	t.Run("completion", func(t *testing.T) {
		term := open(t)
		for typed, completed := range map[string]string{
			"objects java.util.concurrent.lo":    `objects java\.util\.concurrent\.locks\.`,
			"objects Hung$Led":                   `objects Hung\$Ledger`,
			"inspect Hung.si":                    `inspect Hung\.sink`,
			"inspect java.lang.System.out.charO": `inspect java\.lang\.System\.out\.charOut`,
			"deadl":                              "deadlocks",
			"stack --loc":                        "stack --loc.*",
			"stack --state TIMED":                "stack --state TIMED_WAITING",
			"stack --thread byst":                "stack --thread bystander",
			"thread Training":                    `thread Training\\ replay\\ thread`,
			`thread "Training`:                   `thread "Training replay thread"`,

			"info; types JavaFrameA": "info; types JavaFrameAnchor",
		} {
			term.write(typed + "\t")
			term.ends("sa> " + completed)
			term.press("C-u")
			term.ends("sa>")
		}
		term.write("thread lock-\t")
		term.ends(`lock-1 +lock-2`, `sa> thread lock-`)
		term.enter("2")
		term.ends(`"lock-2" .*`, anything, `sa \[lock-2 #0\]>`)
		term.write("inspect $thr\t.parkB\t\r")
		term.ends(`.*> inspect \$thread.parkBlocker`, `.*ReentrantLock.*`, anything, `sa \[lock-2 #0\]>`)
	})

	t.Run("history", func(t *testing.T) {
		state := t.TempDir()
		term := openTerminal(t, state, "shell", p.Target())
		term.enter("flags MaxHeapSize")
		term.ends(`.*MaxHeapSize .*`, `sa>`)
		term.enter("props java.vm.specification.version")
		term.ends(`.*=25`, `sa>`)
		term.press("Up", "Up")
		term.ends(`sa> flags MaxHeapSize`)
		term.press("C-u")
		term.enter("exit")
		term.ends(`status 0`)

		term = openTerminal(t, state, "shell", p.Target())
		term.press("C-r")
		term.write("vm.spec")
		term.ends(`sa> props java.vm.specification.version`, `.*search: vm.spec.*`)
		term.press("Enter")
		term.ends(`java.vm.specification.version=25`, `sa>`)
	})

	t.Run("Ctrl-C", func(t *testing.T) {
		term := open(t)
		term.write("half a line")
		term.ends(`sa> half a line`)
		term.press("C-c")
		term.ends(`sa> half a line.*`, `sa>`)
		term.enter("stack --count 2 --interval 1h")
		term.ends(`sa> stack.*1h`)
		// Until the command has started, the key only abandons the next line.
		term.repeatUntil("C-c", "sa: interrupted")
		// The program waits for a line, so that the key cannot come while info is still at work.
		term.enter("info | (read line && echo started && exec sleep 3600); deadlocks")
		term.ends(`started`)
		term.press("C-c")
		term.ends(`started`, `sa>`)
		term.enter("props java.specification.version")
		term.ends(`started`, `.*props.*`, `java.specification.version=25`, `sa>`)
	})

	t.Run("pipes and paging", func(t *testing.T) {
		term := open(t)
		term.enter("deadlocks | grep -c 'Found one'")
		term.ends(`3`, `sa>`)
		term.enter("where deep")
		term.ends(`  #\d\d\s+at Hung.recurse.*`, `-- more.*`)
		term.press("Space")
		term.ends(`  #4\d\s+at Hung.recurse.*`, `-- more.*`)
		term.press("q")
		term.ends(`  #4\d\s+at Hung.recurse.*`, `sa \[deep #0\]>`)
		term.enter("where")
		term.ends(`-- more.*`)
		term.press("c")
		term.ends(`.*java.lang.Thread.run\(.*`, `sa \[deep #0\]>`)
		term.enter("paging off; up 2; where")
		term.ends(`.*java.lang.Thread.run\(.*`, `sa \[deep #2\]>`)
	})
}

func TestFreezingAndATargetThatExits(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 21).Start(t, "Deadlock")
	term := openTerminal(t, t.TempDir(), "shell", p.Target())
	for _, step := range []struct {
		line, answer, prompt string
		stopped              bool
	}{
		{"deadlocks | tail -1", `Found 1 deadlock\.`, `sa>`, false},
		{"freeze", `sa: the JVM is frozen.*`, `sa \(frozen\)>`, true},
		{"deadlocks | tail -1", `Found 1 deadlock\.`, `sa \(frozen\)>`, true},
		{"thaw", `sa: the JVM is let go.*`, `sa>`, false},
		{"freeze", `sa: the JVM is frozen.*`, `sa \(frozen\)>`, true},
		{"exit", `.*exit`, `status 0`, false},
	} {
		term.enter(step.line)
		if term.ends(step.answer, step.prompt); stopped(t, p) != step.stopped {
			t.Fatalf("after %s, stopped is %v", step.line, !step.stopped)
		}
	}

	term = openTerminal(t, t.TempDir(), "shell", p.Target())
	term.enter("snapshot -o before.core; thread audit")
	term.ends(`sa \[audit #0\]>`)
	p.Signal(t, syscall.SIGKILL)
	p.Wait()
	for _, line := range []string{"where", "flags", "freeze", "peek 0x1000 -b"} {
		term.enter(line)
		term.ends(`.*> `+line, `sa: .*has (exited|ended).*`, `sa \[audit #0\]>`)
	}
	term.enter("attach before.core; deadlocks | tail -1")
	satest.Contains(t, term.ends(`sa>`), "Found 1 deadlock.")
}
