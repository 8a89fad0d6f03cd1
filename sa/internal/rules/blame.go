package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/runtime"
)

// blame says whose code a JVM died in, and what to do next. It is empty where the frames do not show.
func blame(d *look.Death) string {
	culprit, known := d.Culprit()
	switch {
	case d.Sent || d.OutOfMemory() != "" || d.File != "":
		return ""
	case d.WasRefusedMemory():
		return "The system refused memory to the JVM. Lower -Xmx or the number of threads, " +
			"or raise the limit: the machine's, the container's, `ulimit -v` or vm.max_map_count."
	case d.Compiling != "":
		return "The fault is in the JVM's compiler. Try a newer JDK."
	case !known:
		return ""
	case usesUnsafe(d.Frames):
		caller := d.Frames[slices.IndexFunc(d.Frames, look.IsOwn)]
		return "The fault is most likely that of " + caller.Class + "." + caller.Method + ", which gave Unsafe a bad address."
	case culprit.Kind != runtime.C:
		return "It died in Java code, which cannot fault by itself: " +
			"suspect Unsafe, a native library that damaged the heap, or the compiler. " +
			"Try -Xcheck:jni, and -XX:CompileCommand=exclude," + culprit.Class + "::" + culprit.Method + "."
	case !isOfJDK(culprit):
		return "The fault is in the application's native library " + culprit.Library +
			", and not in the JVM. Report it to that library's makers."
	case filepath.Base(culprit.Library) != "libjvm.so":
		return "It died in the JDK's own library " + filepath.Base(culprit.Library) + ", which may have been given bad data."
	}
	if caller := nativeCaller(d.Frames); caller != "" {
		return "It died in the JVM, in a call from the native library " + caller + ". Try -Xcheck:jni, which checks such calls."
	}
	return "The fault is in the JVM, unless native code or Unsafe has damaged its memory. Try a newer JDK."
}

// jdkLibraries are those of the JDK that programs most often run code of.
var jdkLibraries = strings.Fields(`jvm java jli net nio zip jimage verify management instrument awt awt_xawt fontmanager
	javajpeg lcms extnet sunec j2gss j2pkcs11 jdwp jsig`)

func isOfJDK(f look.Frame) bool {
	return slices.Contains(jdkLibraries, strings.TrimSuffix(strings.TrimPrefix(filepath.Base(f.Library), "lib"), ".so"))
}

func usesUnsafe(frames []look.Frame) bool {
	first := slices.IndexFunc(frames, func(f look.Frame) bool { return f.Kind != runtime.C })
	return first >= 0 && strings.HasSuffix(frames[first].Class, ".misc.Unsafe") && frames[first].Method != "park" &&
		slices.ContainsFunc(frames, look.IsOwn)
}

// nativeCaller returns the application's library among the C frames at the top, or "".
func nativeCaller(frames []look.Frame) string {
	for _, f := range frames {
		if f.Kind != runtime.C {
			break
		}
		if f.Library != "" && !isOfJDK(f) && !look.InLibc(f) {
			return f.Library
		}
	}
	return ""
}
