// Package runtime reads a JVM's threads, locks, JNI handles and flags.
package runtime

import (
	"sync"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/model"
	"example.com/jvmsa/sa/types"
)

// Address is a place in the target's memory.
type Address = debugger.Address

// A VM is a JVM at one moment. It is for one goroutine at a time.
type VM struct {
	db        *types.Database
	model     *model.Model
	osThreads []debugger.Thread

	javaThreads    func() ([]Thread, error)
	virtualThreads func() ([]listedThread, error)
	monitorsInUse  func() (map[Address]Address, error)
	// byObject has the platform and virtual threads met so far, by their java.lang.Thread.
	byObject map[Address]*JavaThread
	// virtualStatuses are by the values of VirtualThread.state.
	virtualStatuses map[int]Status
	callSites       map[callSite]Frame
	owners
}

// New reads a JVM through a database whose memory is that of a stop, given that stop's threads.
func New(db *types.Database, osThreads []debugger.Thread) (*VM, error) {
	m, err := model.Of(db)
	if err != nil {
		return nil, err
	}
	vm := &VM{db: db, model: m, osThreads: osThreads, byObject: map[Address]*JavaThread{}, callSites: map[callSite]Frame{}}
	vm.javaThreads = sync.OnceValues(vm.readJavaThreads)
	vm.virtualThreads = sync.OnceValues(vm.listVirtualThreads)
	if m.Store != nil {
		vm.javaThreads = sync.OnceValues(vm.readRecordedThreads)
		vm.virtualThreads = sync.OnceValues(vm.listRecordedVirtualThreads)
	}
	vm.monitorsInUse = sync.OnceValues(vm.readMonitorsInUse)
	return vm, nil
}

// Database returns the one that the VM was made from.
func (vm *VM) Database() *types.Database { return vm.db }

func corrupt(format string, args ...any) error {
	return debugger.Errorf(debugger.Corrupt, format, args...)
}
