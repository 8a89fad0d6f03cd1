package debuggee

import "example.com/jvmsa/sa/internal/jdwp"

// about makes a command of one whose first argument is found by its ID.
func about[T any](find func(*request) T, answer func(*request, T)) func(*request) {
	return func(r *request) {
		if subject := find(r); r.err == nil && r.in.Err == nil {
			answer(r, subject)
		}
	}
}

func ofType(answer func(*request, *javaType)) func(*request) {
	return about((*request).readType, answer)
}
func ofMethod(answer func(*request, *method)) func(*request) {
	return about((*request).readMethod, answer)
}
func ofObject(answer func(*request, object)) func(*request) {
	return about((*request).readObject, answer)
}
func ofThread(answer func(*request, *thread)) func(*request) {
	return about((*request).readThread, answer)
}

// ofInstance is ofObject for an instance of a class, or else an error.
func ofInstance(class string, otherwise jdwp.Error, answer func(*request, object)) func(*request) {
	return ofObject(func(r *request, o object) {
		if !o.Is(class) {
			r.fail(otherwise)
			return
		}
		answer(r, o)
	})
}

func ofGroup(answer func(*request, object)) func(*request) {
	return ofInstance("java.lang.ThreadGroup", jdwp.InvalidThreadGroup, answer)
}

func ofModule(answer func(*request, object)) func(*request) {
	return ofInstance("java.lang.Module", jdwp.InvalidModule, answer)
}

// accept is for a command that succeeds, and changes nothing.
func accept(*request) {}

// commands has the specification's numbers. Where the name differs from the specification's, a comment has that.
var commands = map[jdwp.CommandSet]map[byte]func(*request){
	jdwp.VirtualMachine: {
		1:  (*request).version,
		2:  (*request).classesBySignature,
		3:  func(r *request) { r.allClasses(withoutGeneric) },
		4:  (*request).allThreads,
		5:  (*request).topLevelThreadGroups,
		6:  (*request).dispose,
		7:  (*request).idSizes,
		8:  accept,             // Suspend
		9:  accept,             // Resume
		10: (*request).dispose, // Exit
		11: (*request).createString,
		12: (*request).capabilities,
		13: (*request).classPaths,
		14: (*request).disposeObjects,
		15: accept, // HoldEvents
		16: accept, // ReleaseEvents
		17: (*request).capabilitiesNew,
		19: accept, // SetDefaultStratum
		20: func(r *request) { r.allClasses(withGeneric) },
		21: (*request).instanceCounts,
		22: (*request).allModules,
	},
	jdwp.ReferenceType: {
		1:  ofType(withoutGeneric.signature),
		2:  ofType((*request).classLoader),
		3:  ofType((*request).modifiers),
		4:  ofType(withoutGeneric.fields),
		5:  ofType(withoutGeneric.methods),
		6:  ofType((*request).staticValues), // GetValues
		7:  ofType((*request).sourceFile),
		8:  ofType((*request).nestedTypes),
		9:  ofType((*request).status),
		10: ofType((*request).interfaces),
		11: ofType((*request).classObject),
		12: ofType((*request).sourceDebugExtension),
		13: ofType(withGeneric.signature),
		14: ofType(withGeneric.fields),
		15: ofType(withGeneric.methods),
		16: ofType((*request).instances),
		17: ofType((*request).classFileVersion),
		18: ofType((*request).constantPool),
		19: ofType((*request).module),
	},
	jdwp.ClassType: {1: ofType((*request).superclass)},
	jdwp.Method: {
		1: ofMethod((*request).lineTable),
		2: ofMethod(withoutGeneric.variableTable),
		3: ofMethod((*request).bytecodes),
		4: (*request).isObsolete,
		5: ofMethod(withGeneric.variableTable),
	},
	jdwp.ObjectReference: {
		1:  ofObject((*request).referenceType),
		2:  ofObject((*request).fieldValues), // GetValues
		5:  ofObject((*request).monitorInfo),
		6:  ofObject((*request).invokeMethod),
		7:  accept, // DisableCollection
		8:  accept, // EnableCollection
		9:  (*request).isCollected,
		10: ofObject((*request).referringObjects),
	},
	jdwp.StringReference: {1: ofInstance("java.lang.String", jdwp.InvalidString, (*request).stringValue)},
	jdwp.ThreadReference: {
		1:  ofThread((*request).threadName),
		2:  accept, // Suspend
		3:  accept, // Resume
		4:  ofThread((*request).threadStatus),
		5:  ofThread((*request).threadGroup),
		6:  ofThread((*request).frames),
		7:  ofThread((*request).frameCount),
		8:  ofThread((*request).ownedMonitors),
		9:  ofThread((*request).currentContendedMonitor),
		12: ofThread((*request).suspendCount),
		13: ofThread((*request).ownedMonitorsStackDepthInfo),
		15: ofThread((*request).isVirtual),
	},
	jdwp.ThreadGroupReference: {
		1: ofGroup((*request).name),
		2: ofGroup((*request).parent),
		3: ofGroup((*request).children),
	},
	jdwp.ArrayReference: {
		1: ofObject((*request).arrayLength),
		2: ofObject((*request).arrayValues),
	},
	jdwp.ClassLoaderReference: {1: ofInstance("java.lang.ClassLoader", jdwp.InvalidClassLoader, (*request).visibleClasses)},
	jdwp.EventRequest: {
		1: (*request).setEventRequest,
		2: accept, // Clear
		3: accept, // ClearAllBreakpoints
	},
	jdwp.StackFrame: {
		1: about((*request).readFrame, (*request).localValues), // GetValues
		3: about((*request).readFrame, (*request).thisObject),
	},
	jdwp.ClassObjectReference: {1: ofInstance("java.lang.Class", jdwp.InvalidObject, (*request).reflectedType)},
	jdwp.ModuleReference: {
		1: ofModule((*request).name),
		2: ofModule((*request).moduleLoader),
	},
}
