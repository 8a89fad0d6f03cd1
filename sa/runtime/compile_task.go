package runtime

import (
	"cmp"
	"slices"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

// A CompileTask is a compilation in progress.
type CompileTask struct {
	ID     int    `json:"id"`
	Tier   int    `json:"tier"`
	Class  string `json:"class"`
	Method string `json:"method"`
	// Bytes is the size of the method's bytecode.
	Bytes int `json:"bytes"`
	// OSR is the bytecode index that the code will be entered at from a running loop, or -1.
	OSR int `json:"osr"`
}

// optimisingTier is the tier in a VM that has only one compiler.
const optimisingTier = 4

// Task returns what the thread is compiling, or nil.
func (t CompilerThread) Task() (*CompileTask, error) {
	addr, err := t.taskAddress()
	if addr == 0 {
		return nil, err
	}
	task, err := types.Read[struct {
		_      types.Struct `vm:"CompileTask"`
		Method Address      `vm:"_method"`
		OSR    int          `vm:"_osr_bci"`
		Tier   int          `vm:"_comp_level,optional"`
		ID     int          `vm:"_compile_id"`
	}](t.vm.db, addr)
	method, methodErr := t.vm.model.Method(task.Method)
	if err := cmp.Or(err, methodErr); err != nil {
		return nil, err
	}
	if !t.vm.db.Has("CompileTask::_comp_level") {
		task.Tier = optimisingTier
	}
	return &CompileTask{
		ID: task.ID, Tier: task.Tier, Class: method.Holder.Name, Method: method.Name, Bytes: method.CodeSize, OSR: task.OSR,
	}, nil
}

// taskAddress returns 0 for an idle thread. HotSpot's has its task by way of the compiler's environment.
func (t CompilerThread) taskAddress() (Address, error) {
	thread, err := types.Read[struct {
		Pointer Address `vm:"JavaThread::_compile_task|CompilerThread::_env"`
	}](t.vm.db, t.Address)
	if thread.Pointer == 0 || t.vm.db.Has("JavaThread::_compile_task") {
		return thread.Pointer, err
	}
	env, err := types.Read[struct {
		Task Address `vm:"ciEnv::_task"`
	}](t.vm.db, thread.Pointer)
	return env.Task, err
}

type replayData struct {
	_          types.Struct `vm:"CompileTask"`
	Body       Address      `vm:"_replay._body"`
	BodyLength int          `vm:"_replay._body_length"`
	Last       Address      `vm:"_replay._last_line"`
	LastLength int          `vm:"_replay._last_line_length"`
}

// ReplayFile returns the inputs of the compilation in progress so far, as jvm's -XX:+ReplayCompiles reads them.
func (t CompilerThread) ReplayFile() ([]byte, error) {
	if !t.vm.db.Has("CompileTask::_replay") {
		return nil, debugger.Errorf(debugger.Unsupported,
			"sa cannot write HotSpot's replay files; a crash leaves one as replay_pid*.log")
	}
	var replay replayData
	addr, err := t.taskAddress()
	if addr != 0 {
		replay, err = types.Read[replayData](t.vm.db, addr)
	}
	switch {
	case err != nil:
		return nil, err
	case replay.LastLength == 0:
		return nil, debugger.Errorf(debugger.NotFound, "the compilation has not begun")
	}
	body, err := t.vm.model.Memory.Bytes(replay.Body, replay.BodyLength)
	last, lastErr := t.vm.model.Memory.Bytes(replay.Last, replay.LastLength)
	return slices.Concat(body, last, []byte("\n")), cmp.Or(err, lastErr)
}
