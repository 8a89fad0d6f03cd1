package launcher

import (
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/jvmsa/vm/internal/config"
	"example.com/jvmsa/vm/internal/units"
)

const (
	minHeap  = 2 << 20
	minStack = 136 << 10
	maxStack = 1 << 30
)

// A sizeOption is a -X option that sets a flag to a number of bytes, with its bounds.
type sizeOption struct {
	what, flag string
	min, max   int64
}

var sizeOptions = map[string]sizeOption{
	"-Xmx": {"maximum heap size", "MaxHeapSize", minHeap, math.MaxInt64},
	"-Xms": {"initial heap size", "InitialHeapSize", 0, math.MaxInt64},
	"-Xmn": {"young generation size", "MaxNewSize", 1, math.MaxInt64},
	"-Xss": {"thread stack size", "ThreadStackSize", minStack, maxStack},
}

func (p *parser) setSize(s sizeOption, option, value string) error {
	size, ok := units.ParseSize(value)
	isStack := s.flag == "ThreadStackSize"
	switch {
	case !ok || size > s.max:
		return errorf("Invalid %s: %s", s.what, option)
	case size < s.min && (size != 0 || !isStack):
		return errorf("Invalid %s: %s is too small. Specify at least %dk", s.what, option, (s.min+1023)>>10)
	case isStack:
		size = (size + 1023) >> 10
	}
	p.set(s.flag, strconv.FormatInt(size, 10))
	return nil
}

// set gives one of the VM's flags a value that is known to be valid.
func (p *parser) set(name, value string) { p.Flag(name).Set(value, config.CommandLine) }

//go:embed hotspot_flags.txt
var hotSpotFlags string

// hotSpotKind returns "switch", "number", "fraction" or "text", or "" if HotSpot has no such flag.
func hotSpotKind(name string) string {
	_, rest, _ := strings.Cut(hotSpotFlags, "\n"+name+" ")
	if kind, _, _ := strings.Cut(rest, "\n"); !strings.ContainsAny(name+kind, " \n") {
		return kind
	}
	return ""
}

// lacking lists the settings that do more than tune HotSpot, and that this VM does not follow, by what it does instead.
var lacking = map[string]string{
	"this VM has no Flight Recorder":                                "+FlightRecorder StartFlightRecording FlightRecorderOptions",
	"this VM does not track native memory":                          "NativeMemoryTracking MallocLimit +PrintNMTStatistics",
	"this VM does not check JNI calls":                              "+CheckJNICalls",
	"this VM has no JVMCI":                                          "+EnableJVMCI +EnableJVMCIProduct +UseJVMCICompiler +UseGraalJIT",
	"this VM takes compiler commands from -XX:CompileCommand alone": "CompileCommandFile CompilerDirectivesFile",
	"this VM dumps the heap only on request or when it is full":     "+HeapDumpBeforeFullGC +HeapDumpAfterFullGC",
	"this VM has no class data sharing, and writes no archive": "" +
		"ArchiveClassesAtExit DumpLoadedClassList AOTConfiguration +AutoCreateSharedArchive +DumpSharedSpaces",
	"this VM does not stop or end for that reason": "" +
		"AbortVMOnException +AbortVMOnSafepointTimeout +AbortVMOnVMOperationTimeout +AbortVMOnCompilationFailure " +
		"SelfDestructTimer +PauseAtStartup +PauseAtExit +ShowMessageBoxOnError DiagnoseSyncOnValueBasedClasses",
	"this VM behaves as HotSpot does without it": "" +
		"+AllowRedefinitionToAddDeleteMethods +AllowParallelDefineClass +RelaxAccessControlCheck " +
		"+IgnoreEmptyClassPaths +ShowHiddenFrames +ShowCarrierFrames +WhiteBoxAPI +UseEpsilonGC +PerfDataSaveToFile " +
		"PerfDataSaveFile +SuppressFatalErrorMessage +AllowUserSignalHandlers +DisplayVMOutputToStderr " +
		"+SafepointTimeout AllocateHeapAt hashCode MaxJNILocalCapacity ThreadPriorityPolicy -ClassUnloading " +
		"-CompactStrings -VMContinuations -MaxFDLimit -DisplayVMOutput -DumpPrivateMappingsInCore " +
		"-DumpSharedMappingsInCore -JavaMonitorsInStackTrace",
}

// applyFlag applies what follows -XX:.
func (p *parser) applyFlag(text string) (known bool, err error) {
	setting, value, valued := strings.Cut(text, "=")
	if name, options, _ := strings.Cut(text, ":"); name == "StartFlightRecording" || name == "FlightRecorderOptions" {
		setting, value, valued = name, options, true
	}
	name, signed := setting, strings.IndexAny(setting, "+-") == 0
	if signed {
		name, value = setting[1:], strconv.FormatBool(setting[0] == '+')
	}
	own, kind := p.Flag(name), hotSpotKind(name)
	switch isSwitch := kind == "switch" || own != nil && own.IsSwitch(); {
	case own == nil && kind == "":
		return false, nil
	case isSwitch && !signed:
		return true, errorf("Missing +/- setting for VM option '%s'", text)
	case !isSwitch && signed:
		return true, errorf("Unexpected +/- setting in VM option '%s'", text[1:])
	case valued == isSwitch:
	case own != nil && own.Access != config.Fixed:
		return true, p.applyOwnFlag(own, text, value)
	case isValid(kind, value):
		return true, p.applyHotSpotFlag(setting, value, "-XX:"+text)
	}
	return true, errorf("Improperly specified VM option '%s'", text)
}

func (p *parser) applyOwnFlag(f *config.Flag, text, value string) error {
	if f.Name == "MaxHeapSize" {
		return p.setSize(sizeOptions["-Xmx"], "-XX:"+text, value)
	}
	if !f.Set(value, config.CommandLine) {
		return errorf("Improperly specified VM option '%s'", text)
	}
	switch f.Name {
	case "ThreadStackSize":
		return p.setSize(sizeOptions["-Xss"], "-XX:"+text, fmt.Sprint(p.StackKilobytes, "k"))
	case "MaxDirectMemorySize":
		p.SetProperty("sun.nio.MaxDirectMemorySize", f.Text())
	}
	return nil
}

func isValid(kind, value string) bool {
	switch kind {
	case "number":
		_, isSize := units.ParseSize(strings.TrimPrefix(value, "-"))
		_, err := strconv.ParseUint(value, 0, 64)
		return isSize || err == nil
	case "fraction":
		_, err := strconv.ParseFloat(value, 64)
		return err == nil
	}
	return true
}

// ignoredCommands are those of -XX:CompileCommand that only tune or trace HotSpot's compilers.
const ignoredCommands = "backgroundcompilation blackhole break compilethresholdscaling controlintrinsic disableintrinsic " +
	"log maxnodelimit memlimit memstat option printassembly printcompilation printinlining"

// applyHotSpotFlag takes a flag that has no field in the options.
func (p *parser) applyHotSpotFlag(setting, value, option string) error {
	switch name := strings.TrimLeft(setting, "+-"); name {
	case "UnlockDiagnosticVMOptions", "UnlockExperimentalVMOptions", "IgnoreUnrecognizedVMOptions":
		return nil
	case "CompileOnly":
		for pattern := range strings.FieldsFuncSeq(value, func(c rune) bool { return c == ',' }) {
			if err := p.addCompileCommand("compileonly," + pattern); err != nil {
				return err
			}
		}
		return nil
	case "CompileCommand":
		command, _, _ := strings.Cut(strings.ToLower(value), ",")
		if command != "" && !slices.Contains(strings.Fields(ignoredCommands), command) {
			return p.addCompileCommand(value)
		}
	case "AutoBoxCacheMax": // it decides which boxes are identical
		p.SetProperty("java.lang.Integer.IntegerCache.high", value)
		return nil
	}
	for instead, settings := range lacking {
		if slices.Contains(strings.Fields(settings), setting) && value != "off" {
			p.warn("%s has no effect: %s", option, instead)
			return nil
		}
	}
	p.ignored = append(p.ignored, option)
	return nil
}

func (p *parser) addCompileCommand(text string) error {
	if err := p.Compiler.AddCommand(text); err != nil {
		return errorf("Error: %v", err)
	}
	return nil
}
