package targets

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
)

// dataLimit leaves sa about 80 MB. The stacks of its threads count too, and a test binary has those of C.
const dataLimit = "ulimit -s 512 -d 170000"

// after runs sa in a shell that has run a command first.
func after(t *testing.T, setUp string, args ...string) satest.Outcome {
	t.Helper()
	script := setUp + ` && exec -a sa "$0" "$@"`
	return satest.Finish(t, exec.Command("bash", append([]string{"-c", script, jdktest.Must(os.Executable())(t)}, args...)...))
}

// limitedGroup makes a memory cgroup below the test's own, and returns the shell command that joins it.
func limitedGroup(t *testing.T, mebibytes int) string {
	t.Helper()
	var problems error
	for line := range strings.Lines(string(jdktest.Must(os.ReadFile("/proc/self/cgroup"))(t))) {
		parts := strings.SplitN(strings.TrimSpace(line), ":", 3)
		limitFile := map[string]string{"memory": "memory.limit_in_bytes", "": "memory.max"}[parts[1]]
		if limitFile == "" {
			continue
		}
		// Version 2 gives no controller to the children of a group that has processes, so there it is made at the top.
		parent := "/sys/fs/cgroup"
		if parts[1] != "" {
			parent = filepath.Join(parent, parts[1], parts[2])
		}
		dir, err := os.MkdirTemp(parent, "sa-test-") //nolint:usetesting // it is a cgroup
		if err == nil {
			t.Cleanup(func() { os.Remove(dir) })
			if _, err = os.Stat(filepath.Join(dir, limitFile)); err == nil {
				jdktest.Check(t, os.WriteFile(filepath.Join(dir, limitFile), fmt.Append(nil, mebibytes<<20), 0))
				return fmt.Sprintf("echo $$ > %s/cgroup.procs", dir)
			}
		}
		problems = errors.Join(problems, err)
	}
	jdktest.Unavailable(t, fmt.Errorf("no memory cgroup can be made: %w", problems))
	return ""
}

func TestLittleRoom(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 25).Start(t, "-Xmx256m", "-XX:+UseSerialGC", "Hoard", "4000000")
	p.Stop(t)
	live := satest.Text(t, "histo", "--live", p.Target())
	for bound, setUp := range map[string]string{"ulimit -d": dataLimit, "the container's memory limit": limitedGroup(t, 90)} {
		outcome := after(t, setUp, "histo", "--live", p.Target())
		if satest.Contains(t, outcome.Stderr, bound, "read in place"); outcome.Stdout != live {
			t.Errorf("under %s the histogram differs: %v\n%s", bound, outcome.Status, outcome.Stderr)
		}

		outcome = after(t, setUp, "retained", p.Target())
		if satest.Contains(t, outcome.Stderr, "the graph of", bound); outcome.Status != command.NoAnswer {
			t.Errorf("under %s retained ends with %v", bound, outcome.Status)
		}

		outcome = after(t, setUp, "objects", p.Target(), "java.lang.Object", "--subclasses")
		if satest.Contains(t, outcome.Stderr, "a list of", bound); outcome.Status != command.NoAnswer {
			t.Errorf("under %s objects ends with %v", bound, outcome.Status)
		}

		file := filepath.Join(t.TempDir(), "snapshot")
		outcome = after(t, setUp, "snapshot", p.Target(), "-o", file)
		if satest.Contains(t, outcome.Stderr, bound, "copied to disk"); satest.Text(t, "histo", "--live", file) != live {
			t.Errorf("under %s the snapshot differs", bound)
		}
	}
}

func TestTmpfsCountsAsMemory(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 25).Start(t, "-Xmx256m", "Hoard", "3000000")
	dir := jdktest.Must(os.MkdirTemp("/dev/shm", "sa-test-"))(t) //nolint:usetesting // it must be on tmpfs
	t.Cleanup(func() { os.RemoveAll(dir) })
	join := limitedGroup(t, 80)
	// The first has no room for its copy, and the second none for its output.
	for _, target := range []string{p.Target(), satest.Snapshot(t, p)} {
		after(t, join, "heapdump", target, "-o", filepath.Join(dir, "heap.hprof")).Fails(t, command.NoAnswer, "a file on tmpfs is memory")
		if left := jdktest.Must(os.ReadDir(dir))(t); len(left) > 0 {
			t.Errorf("sa left %v", left)
		}
	}
}
