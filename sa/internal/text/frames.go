package text

import (
	"regexp"
	"strings"

	"example.com/jvmsa/sa/runtime"
)

// agentFrame is jhsdb's.
var agentFrame = regexp.MustCompile(
	`^- (\S+)\.([^\s.(]+)\(.*\) @bci=(\d+)(?:, line=(\d+))?.*?(?:\((Compiled|Interpreted) frame.*)?$`)

// parseFrame takes HotSpot's "at a.B.c(module/B.java:1)" and the class library's "at loader/module/a.B.c(B.java:1)".
// Thread.dump_to_file first wrote the latter without "at".
func parseFrame(line string) (f runtime.Frame, isFrame bool) {
	if strings.HasPrefix(line, "- ") && strings.Contains(line, " @bci=") {
		match := agentFrame.FindStringSubmatch(line)
		if match == nil {
			return f, false
		}
		class := strings.Replace(match[1], "+0x", "/0x", 1)
		return runtime.Frame{
			Kind: runtime.FrameKind(strings.ToLower(match[5])), Class: class,
			Method: match[2], BCI: number(match[3]), Line: number(match[4]),
		}, true
	}
	call, marked := strings.CutPrefix(line, "at ")
	open := strings.LastIndexByte(call, '(')
	if open < 0 || !strings.HasSuffix(call, ")") {
		return f, false
	}
	name, place := call[:open], call[open+1:len(call)-1]
	dot := strings.LastIndexByte(name, '.')
	// Kotlin allows spaces in a method's name.
	if dot <= 0 || strings.Contains(name[:dot], " ") || !marked && !isPlace(place) {
		return f, false
	}
	f.Class, f.Method, f.BCI = name[:dot], name[dot+1:], -1
	// The name of a hidden class has a slash too, before a number.
	for {
		before, rest, found := strings.Cut(f.Class, "/")
		if !found || rest != "" && strings.IndexByte(digits, rest[0]) >= 0 {
			break
		}
		f.Module, f.Class = before, rest
	}
	if module, file, found := strings.Cut(place, "/"); found {
		f.Module, place = module, file
	}
	switch file, line, _ := strings.Cut(place, ":"); file {
	case "Native Method":
		f.Kind = runtime.Native
	case "Unknown Source":
	default:
		f.File, f.Line = file, max(0, number(line))
	}
	return f, true
}

var placeInSource = regexp.MustCompile(`^(?:Native Method|Unknown Source|\S+\.\w+:\d+)$`)

func isPlace(text string) bool { return placeInSource.MatchString(text) }

var (
	lockLine = regexp.MustCompile(`^(?:([a-z][a-z ()-]*?) +)?` +
		`(?:<(?:0x)?([0-9a-f]+|owner is scalar replaced)>.*? \(a (\S+?)(?: for (\S+))?\)|<?([^\s<]+@[0-9a-f]+)>?)` +
		`(?:,? own(?:er #|ed by .* t@)(\d+))?$`)
	lockStates = map[string]runtime.LockState{
		"locked": runtime.Locked, "eliminated": runtime.Eliminated,
		"waiting to lock": runtime.Entering, "blocked on": runtime.Entering,
		"waiting on": runtime.WaitingOn, "waiting to re-lock in wait()": runtime.Reentering,
		"parking to wait for": runtime.ParkedFor,
	}
)

// parseLock takes what follows the dash. A lock in a list has no state. The owner is 0 unless the line names one.
func parseLock(text string) (lock runtime.Lock, owner int64, isLock bool) {
	if class, found := strings.CutPrefix(text, "waiting on the Class initialization monitor for "); found {
		return runtime.Lock{
			State: runtime.AwaitingInit, Object: runtime.Object{Class: "java.lang.Class", Mirrors: class},
		}, 0, true
	}
	match := lockLine.FindStringSubmatch(text)
	if match == nil || match[1] != "" && lockStates[match[1]] == "" {
		return lock, 0, false
	}
	lock.State, lock.Object = lockStates[match[1]], parseObject(match[5])
	if match[5] == "" {
		lock.Object = runtime.Object{Address: hexadecimal(match[2]), Class: dotted(match[3]), Mirrors: dotted(match[4])}
	}
	return lock, int64(number(match[6])), true
}

// dotted is for jhsdb, which has some names as the VM does. The last slash of a hidden class stays.
func dotted(class string) string {
	name, serial, isHidden := strings.Cut(class, "/0x")
	if name = strings.ReplaceAll(name, "/", "."); isHidden {
		return name + "/0x" + serial
	}
	return name
}

// parseObject takes a class and an identity hash, as Object.toString has them.
func parseObject(text string) runtime.Object {
	class, hash, _ := strings.Cut(text, "@")
	return runtime.Object{Address: hexadecimal(hash), Class: class}
}
