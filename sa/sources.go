package sa

import "context"

// A source is an open file of one of the fileKinds. It answers the calls whose interfaces, below, it implements.
type source interface {
	Close() error
}

// Each of these stands behind the method of [JVM] with the same name.
type (
	infoSource interface {
		info(context.Context) (*Info, error)
	}
	flagSource interface {
		flags(context.Context) (*FlagList, error)
	}
	propertySource interface {
		properties(context.Context) (*PropertyList, error)
	}
	librarySource interface {
		libraries(context.Context) (*LibraryList, error)
	}
	stackSource interface {
		stack(context.Context, StackOptions) (*ThreadDump, error)
	}
	threadSource interface {
		threads(context.Context, Selection) (*ThreadList, error)
	}
	deadlockSource interface {
		deadlocks(context.Context) (*DeadlockList, error)
	}
	waitSource interface {
		waits(context.Context) (*WaitList, error)
	}
	poolSource interface {
		pools(context.Context) (*PoolList, error)
	}
	diagnosisSource interface {
		diagnose(context.Context, DiagnoseOptions) (*Diagnosis, error)
	}
	eventSource interface {
		events(context.Context) (*EventList, error)
	}
	exceptionSource interface {
		exceptions(context.Context) (*ExceptionList, error)
	}
	memorySource interface {
		memory(context.Context) (*MemoryUse, error)
	}
	// An objectSource has a JVM that answers every call that reads only classes and objects.
	objectSource interface {
		objects() *JVM
	}
	heapUsageSource interface {
		heapUsage(context.Context) (*HeapUsage, error)
	}
)

// fromObjects is fromFile for a call that reads only classes and objects.
func fromObjects[R any](j *JVM, call func(*JVM) (*R, error)) (*R, error) {
	return fromFile(j, "objects", func(s objectSource) (*R, error) { return call(s.objects()) })
}
