package shell

import (
	"os/exec"
	"syscall"
)

// systemShell gives cmd its line as typed, since it does not take the quoting that other programs do.
func systemShell(script string) *exec.Cmd {
	program := exec.Command("cmd")
	program.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /s /c "` + script + `"`}
	return program
}
