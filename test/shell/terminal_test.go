// Package shell tests the shell, the low-level commands, the report and jhsdb's commands.
package shell

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.com/jvmsa/internal/jdktest"
)

// patience is generous, because tests share the machine.
const patience = time.Minute

// A terminal is a shell in a tmux of its own.
type terminal struct {
	*testing.T
	tmux []string
}

// openTerminal runs sa with its history under state, and shows its exit status when it ends.
func openTerminal(t *testing.T, state string, args ...string) *terminal {
	t.Helper()
	// The name of a socket must be short.
	dir := jdktest.Must(os.MkdirTemp("", "sa"))(t) //nolint:usetesting
	program := filepath.Join(dir, "sa")
	jdktest.Check(t, os.Symlink(jdktest.Must(os.Executable())(t), program))
	term := &terminal{t, []string{jdktest.RequireScreen(t, "tmux"), "-u", "-f", os.DevNull, "-S", filepath.Join(dir, "socket")}}
	t.Cleanup(func() {
		term.control("kill-server")
		os.RemoveAll(dir)
	})
	const wrapper = `trap : INT; "$@"; echo "status $?"; read _`
	term.control(append([]string{"new-session", "-d", "-x", "120", "-y", "24", "-c", dir, "env", "XDG_STATE_HOME=" + state, "sh", "-c", wrapper, "sh", program}, args...)...)
	term.ends(`sa.*>`)
	return term
}

func (t *terminal) control(args ...string) string {
	t.Helper()
	return jdktest.Output(t, exec.Command(t.tmux[0], append(t.tmux[1:len(t.tmux):len(t.tmux)], args...)...))
}

// press takes tmux's names of keys.
func (t *terminal) press(keys ...string) { t.control(append([]string{"send-keys"}, keys...)...) }

func (t *terminal) write(text string) { t.press("-l", "--", text) }

func (t *terminal) enter(line string) {
	t.write(line)
	t.press("Enter")
}

// pauseNotice comes only on a slow machine.
var pauseNotice = regexp.MustCompile(`sa: the JVM was stopped for .*\n`)

// ends waits until the end of the screen matches lines, each a regexp, and returns the screen.
func (t *terminal) ends(lines ...string) string {
	t.Helper()
	pattern := regexp.MustCompile(`(?:^|\n)` + strings.Join(lines, ` *\n`) + `$`)
	for deadline := time.Now().Add(patience); ; time.Sleep(15 * time.Millisecond) {
		screen := strings.TrimRight(pauseNotice.ReplaceAllString(t.control("capture-pane", "-p"), ""), " \n")
		if pattern.MatchString(screen) {
			return screen
		}
		if time.Now().After(deadline) {
			t.Fatalf("the screen does not end in %q:\n%s", lines, screen)
		}
	}
}

// anything stands for some lines in ends.
const anything = `(?s:.*)`

// stopped reports whether a process is held by a tracer.
func stopped(t *testing.T, p *jdktest.Process) bool {
	return strings.Contains(string(jdktest.Must(os.ReadFile(fmt.Sprintf("/proc/%d/status", p.PID)))(t)), "tracing stop")
}

func (t *terminal) repeatUntil(key, phrase string) {
	t.Helper()
	for deadline := time.Now().Add(patience); !strings.Contains(t.control("capture-pane", "-p"), phrase); time.Sleep(200 * time.Millisecond) {
		if t.press(key); time.Now().After(deadline) {
			t.Fatalf("%s does not bring %q", key, phrase)
		}
	}
}
