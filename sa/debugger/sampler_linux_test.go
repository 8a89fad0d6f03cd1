package debugger

import (
	"os/exec"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestASamplerNoticesAZombie(t *testing.T) {
	child := exec.Command("sleep", "100")
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = child.Process.Kill(), child.Wait() }() // it ends by a signal
	target, err := OpenProcess(child.Process.Pid)
	if err != nil {
		t.Fatal(err)
	}
	defer target.Close()
	s, _ := NewSampler(target) // it is live
	defer s.Close()
	if _, err := s.Poll(); err != nil {
		t.Fatal(err)
	}
	_ = child.Process.Kill() // the wait shows whether it did
	if err := unix.Waitid(unix.P_PID, child.Process.Pid, new(unix.Siginfo), unix.WEXITED|unix.WNOWAIT, nil); err != nil {
		t.Fatal(err)
	}
	s.unexplained = time.Hour // as if the last poll had come while it was exiting, and had counted all its time
	_, first := s.Poll()
	if _, second := s.Poll(); first == nil && second == nil {
		t.Error("it goes on sampling a process that has exited")
	}
}
