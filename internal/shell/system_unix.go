//go:build unix

package shell

import "os/exec"

func systemShell(script string) *exec.Cmd { return exec.Command("/bin/sh", "-c", script) }
