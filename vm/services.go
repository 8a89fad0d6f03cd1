package vm

import (
	"os"

	"example.com/jvmsa/vm/internal/attach"
	"example.com/jvmsa/vm/internal/diagnostic"
	"example.com/jvmsa/vm/internal/instrument"
	"example.com/jvmsa/vm/internal/jshell"
	"example.com/jvmsa/vm/internal/management"
	"example.com/jvmsa/vm/internal/natives"
	"example.com/jvmsa/vm/internal/perfdata"
	"example.com/jvmsa/vm/internal/rt"
)

// services joins the runtime to what serves tools and operators. It is the VM's rt.Observer.
type services struct{ vm *rt.VM }

// prepare runs beside the start of the class library, which waits for none of it.
func (s services) prepare() {
	if !s.vm.Options.ReduceSignals {
		natives.CatchQuit()
	}
	perfdata.Publish(s.vm)
}

// start runs once the class library is up, before the program.
func (s services) start(t *rt.Thread) error {
	options := s.vm.Options
	if !options.ReduceSignals {
		natives.DispatchSignals(t, s.onQuit)
	}
	// With -Xrs no signal can ask for the listener.
	if !options.DisableAttach && (options.StartAttachListener || options.ReduceSignals) {

		attach.Listen(t)
	}
	for _, agent := range options.Agents {
		if err := instrument.Start(t, agent); err != nil {
			return err
		}
	}
	if options.ManagementServer {
		diagnostic.StartManagementAgent(t)
	}
	if options.ShellPort != 0 {
		return jshell.Connect(t, options.ShellPort)
	}
	return nil
}

func (s services) onQuit(t *rt.Thread) {
	if !s.vm.Options.DisableAttach && attach.Requested() {
		attach.Listen(t)
	} else {
		diagnostic.PrintOnQuit(t)
	}
}

func (s services) Collected(c rt.Collection) {
	management.Collected(s.vm, c)
	perfdata.Collected(s.vm, c)
}

func (s services) OutOfMemory(t *rt.Thread, message string) {
	diagnostic.OutOfMemory(t, message, func(status int) {
		s.Halting()
		os.Exit(status)
	})
}

func (s services) Halting() {
	perfdata.Remove()
	attach.RemoveSocket()
}
