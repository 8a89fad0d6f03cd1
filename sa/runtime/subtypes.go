package runtime

import "regexp"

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

// TypeNamed returns the class of a thread that the VM would give a name, and whether it hides those.
// It is for a dump, which has nothing better to go by.
func TypeNamed(name string) (class string, hidden bool) {
	for _, s := range subtypes {
		if s.givenName.MatchString(name) {
			return s.name, s.wrap(&JavaThread{Object: 1}).HiddenFromExternalView()
		}
	}
	return "JavaThread", false
}
