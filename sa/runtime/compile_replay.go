package runtime

import (
	"cmp"
	"slices"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

// ownTask is the compilation in progress in this project's own VM.
type ownTask struct {
	_          types.Struct `vm:"CompileTask"`
	Method     Address      `vm:"_method"`
	OSR        int          `vm:"_osr_bci"`
	ID         int          `vm:"_compile_id"`
	Body       Address      `vm:"_replay._body"`
	BodyLength int          `vm:"_replay._body_length"`
	Last       Address      `vm:"_replay._last_line"`
	LastLength int          `vm:"_replay._last_line_length"`
}

// ownTier is HotSpot's number for an optimising compiler.
const ownTier = 4

func (t CompilerThread) hasOwnTask() bool { return t.vm.db.Has("JavaThread::_compile_task") }

func (t CompilerThread) readOwnTask() (*ownTask, error) {
	thread, err := types.Read[struct {
		Task Address `vm:"JavaThread::_compile_task"`
	}](t.vm.db, t.Address)
	if err != nil || thread.Task == 0 {
		return nil, err
	}
	task, err := types.Read[ownTask](t.vm.db, thread.Task)
	return &task, err
}

func (t CompilerThread) ownTask() (*CompileTask, error) {
	task, err := t.readOwnTask()
	if task == nil || err != nil {
		return nil, err
	}
	method, err := t.vm.model.Method(task.Method)
	if err != nil {
		return nil, err
	}
	return &CompileTask{ID: task.ID, Tier: ownTier, Class: method.Holder.Name, Method: method.Name, Bytes: method.CodeSize, OSR: task.OSR}, nil
}

// ReplayFile returns the inputs of the compilation in progress so far, as jvm's -XX:+ReplayCompiles reads them.
func (t CompilerThread) ReplayFile() ([]byte, error) {
	const largest = 1 << 28
	if !t.hasOwnTask() {
		return nil, debugger.Errorf(debugger.Unsupported, "sa cannot write HotSpot's replay files; a crash leaves one as replay_pid*.log")
	}
	task, err := t.readOwnTask()
	switch {
	case err != nil:
		return nil, err
	case task == nil || task.LastLength == 0:
		return nil, debugger.Errorf(debugger.NotFound, "the compilation has not begun")
	case min(task.BodyLength, task.LastLength) < 0 || max(task.BodyLength, task.LastLength) > largest:
		return nil, corrupt("the size of the replay data makes no sense")
	}
	body, err := t.vm.model.Memory.Bytes(task.Body, task.BodyLength)
	last, lastErr := t.vm.model.Memory.Bytes(task.Last, task.LastLength)
	return slices.Concat(body, last, []byte("\n")), cmp.Or(err, lastErr)
}

// A TrainingBacklog counts the compilations of a training run.
type TrainingBacklog struct {
	Recorded int `json:"recorded"`
	// Waiting are those that need a class which is not initialised yet.
	Waiting int `json:"waiting"`
}

// Backlog returns nil for a VM that does not export it, as HotSpot does not.
func (t TrainingReplayThread) Backlog() (*TrainingBacklog, error) {
	if !t.vm.db.Has("TrainingData::_waiting_compilations") {
		return nil, nil
	}
	counts, err := types.Globals[struct {
		Recorded int `vm:"TrainingData::_recorded_compilations"`
		Waiting  int `vm:"TrainingData::_waiting_compilations"`
	}](t.vm.db)
	return &TrainingBacklog{counts.Recorded, counts.Waiting}, err
}
