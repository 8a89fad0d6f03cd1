package time

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/internal/watch"
)

// A watcher is a running sa watch, with the events that it has logged.
type watcher struct {
	*testing.T
	cmd    *exec.Cmd
	events chan watch.Event
	counts map[watch.EventKind]int
}

func startWatch(t *testing.T, args ...string) *watcher {
	t.Helper()
	w := &watcher{T: t, events: make(chan watch.Event, 1000), counts: map[watch.EventKind]int{}}
	w.cmd = satest.Command(t, append([]string{"watch", "--json", "--every", "300ms", "--after", "1s"}, args...)...)
	lines := bufio.NewScanner(jdktest.Must(w.cmd.StdoutPipe())(t))
	jdktest.Check(t, w.cmd.Start())
	t.Cleanup(func() { _ = w.cmd.Process.Kill() }) // it has ended, unless the test failed
	go func() {
		defer close(w.events)
		for lines.Scan() {
			w.events <- satest.Decode[watch.Event](t, lines.Text())
		}
	}()
	return w
}

func (w *watcher) await(kind watch.EventKind) (event watch.Event) {
	w.Helper()
	jdktest.Eventually(w, "the log has "+string(kind), func() bool {
		select {
		case event = <-w.events:
			w.counts[event.Event]++
		default:
		}
		return event.Event == kind
	})
	return event
}

func (w *watcher) finish() {
	for event := range w.events {
		w.counts[event.Event]++
	}
	jdktest.Check(w, w.cmd.Wait())
}

func TestATomcatThatIsWedgedTwiceMakesTwoIncidents(t *testing.T) {
	t.Parallel()
	dir, mark := t.TempDir(), fmt.Sprint("-Dwatched=", os.Getpid())
	told := filepath.Join(dir, "told")
	w := startWatch(t, "--match", mark+" ", "--dir", dir, "--exec", "cat >>"+told)
	for range 2 {
		p := jdktest.StartServer(t, mark+" TomcatShop later 16 10")
		w.await(watch.Watching)
		p.Send(t, "")
		incident := w.await(watch.Incident)
		if len(incident.Files) != 3 || incident.PID != p.PID {
			t.Fatalf("the incident is %+v", incident)
		}
		satest.Contains(t, string(jdktest.Must(os.ReadFile(incident.Files[0]))(t)), "Full thread dump", "Shop.answer")
		satest.Contains(t, string(jdktest.Must(os.ReadFile(incident.Files[1]))(t)), "GET /later")
		satest.Contains(t, satest.Text(t, "diagnose", incident.Files[2]), "stall", "getConnection")
		p.Signal(t, syscall.SIGKILL)
		w.await(watch.Exited)
	}
	jdktest.Check(t, w.cmd.Process.Signal(syscall.SIGTERM))
	w.finish()
	if cores, _ := filepath.Glob(dir + "/*.core.zst"); len(cores) != 2 || w.counts[watch.Incident] != 2 {
		t.Errorf("it logged %v, and kept %v", w.counts, cores)
	}
	satest.Contains(t, string(jdktest.Must(os.ReadFile(told))(t)), `"kind":"stall"`, ".core.zst")
}

func TestAWatchOutlastsAFullDiskAndRemovesOnlyItsOwn(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=256k"); err != nil {
		jdktest.Unavailable(t, err)
	}
	defer func() { jdktest.Check(t, syscall.Unmount(dir, syscall.MNT_DETACH)) }()
	old, other := filepath.Join(dir, "20200101T000000Z-1-stall.html"), filepath.Join(dir, "mine.html")
	for _, file := range []string{old, other} {
		jdktest.Check(t, os.WriteFile(file, nil, 0o600))
	}
	p := jdktest.Require(t, 25).Start(t, "-Xint", "Deadlock")
	w := startWatch(t, p.Target(), "--dir", dir, "--keep", "1")
	if incident := w.await(watch.Incident); len(incident.Files) != 2 || incident.Kind != "deadlock" || w.counts[watch.Failed] == 0 {
		t.Errorf("the incident is %+v, after %v", incident, w.counts)
	}
	if removed := w.await(watch.Removed); removed.Message != old {
		t.Errorf("it removed %s", removed.Message)
	}
	p.Signal(t, syscall.SIGKILL)
	w.finish()
	if left, _ := os.ReadDir(dir); len(left) != 3 || w.counts[watch.Exited] != 1 {
		t.Errorf("it logged %v, and left %v", w.counts, left)
	}
}
