package runtime

import (
	"cmp"
	"regexp"

	"example.com/jvmsa/sa/types"
)

// A HiddenThread is a JavaThread that does the VM's own work, out of the application's sight.
type HiddenThread struct{ *JavaThread }

// HiddenFromExternalView is always true.
func (HiddenThread) HiddenFromExternalView() bool { return true }

// The hidden subtypes of JavaThread.
type (
	// A CompilerThread compiles methods to machine code.
	CompilerThread struct{ HiddenThread }
	// A TrainingReplayThread queues the compilations of a training run, as their classes become initialised.
	TrainingReplayThread struct{ HiddenThread }
	// A ServiceThread cleans the VM's tables and posts its deferred events.
	ServiceThread struct{ HiddenThread }
	// A MonitorDeflationThread frees the monitors that are no longer contended.
	MonitorDeflationThread struct{ HiddenThread }
	// A CodeCacheSweeperThread frees compiled code.
	CodeCacheSweeperThread struct{ HiddenThread }
	// A StringDedupThread makes equal strings share their characters.
	StringDedupThread struct{ HiddenThread }
	// A SurrogateLockerThread takes Java locks for a concurrent collector.
	SurrogateLockerThread struct{ HiddenThread }
	// A JvmtiAgentThread runs an agent's C function.
	JvmtiAgentThread struct{ HiddenThread }
)

// The visible subtypes of JavaThread.
type (
	// A NotificationThread sends the management API's notifications.
	NotificationThread struct{ *JavaThread }
	// An AttachListenerThread serves jcmd and the other tools that attach.
	AttachListenerThread struct{ *JavaThread }
	// A JfrRecorderThread writes flight recordings.
	JfrRecorderThread struct{ *JavaThread }
)

// A subtype maps a C++ class to its Go type.
type subtype struct {
	name string
	// givenName matches what the VM calls such a thread. It matters only where vtables have no symbols.
	givenName *regexp.Regexp
	wrap      func(*JavaThread) Thread
}

func hidden[T interface {
	Thread
	~struct{ HiddenThread }
}](t *JavaThread) Thread {
	return T{HiddenThread{t}}
}

func visible[T interface {
	Thread
	~struct{ *JavaThread }
}](t *JavaThread) Thread {
	return T{t}
}

var subtypes = []subtype{
	{"CompilerThread", regexp.MustCompile(`CompilerThread\d*$`), hidden[CompilerThread]},
	{"TrainingReplayThread", regexp.MustCompile(`(?i)^training replay thread$`), hidden[TrainingReplayThread]},
	{"ServiceThread", regexp.MustCompile(`^Service Thread$`), hidden[ServiceThread]},
	{"MonitorDeflationThread", regexp.MustCompile(`^Monitor Deflation Thread$`), hidden[MonitorDeflationThread]},
	{"CodeCacheSweeperThread", regexp.MustCompile(`^Sweeper thread$`), hidden[CodeCacheSweeperThread]},
	{"StringDedupThread", regexp.MustCompile(`^StringDedupThread$`), hidden[StringDedupThread]},
	{"SurrogateLockerThread", regexp.MustCompile(`^Surrogate Locker Thread`), hidden[SurrogateLockerThread]},
	{"JvmtiAgentThread", regexp.MustCompile(`^JDWP `), hidden[JvmtiAgentThread]},
	{"NotificationThread", regexp.MustCompile(`^Notification Thread$`), visible[NotificationThread]},
	{"AttachListenerThread", regexp.MustCompile(`^Attach Listener$`), visible[AttachListenerThread]},
	{"JfrRecorderThread", regexp.MustCompile(`^JFR Recorder Thread$`), visible[JfrRecorderThread]},
}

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

// Task returns what the thread is compiling, or nil.
func (t CompilerThread) Task() (*CompileTask, error) {
	if t.hasOwnTask() {
		return t.ownTask()
	}
	db := t.vm.db
	thread, err := types.Read[struct {
		Env Address `vm:"CompilerThread::_env"`
	}](db, t.Address)
	if err != nil || thread.Env == 0 {
		return nil, err
	}
	env, err := types.Read[struct {
		Task Address `vm:"ciEnv::_task"`
	}](db, thread.Env)
	if err != nil || env.Task == 0 {
		return nil, err
	}
	task, err := types.Read[struct {
		_      types.Struct `vm:"CompileTask"`
		Method Address      `vm:"_method"`
		OSR    int          `vm:"_osr_bci"`
		Tier   int          `vm:"_comp_level"`
		ID     int          `vm:"_compile_id"`
	}](db, env.Task)
	method, methodErr := t.vm.model.Method(task.Method)
	if err := cmp.Or(err, methodErr); err != nil {
		return nil, err
	}
	return &CompileTask{ID: task.ID, Tier: task.Tier, Class: method.Holder.Name, Method: method.Name, Bytes: method.CodeSize, OSR: task.OSR}, nil
}
