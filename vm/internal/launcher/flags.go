package launcher

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/jvmsa/vm/internal/config"
)

// A sizeOption is a number of bytes with its bounds.
type sizeOption struct {
	what     string
	min, max int64
	field    func(*config.Options) *int64
}

var sizeOptions = map[string]sizeOption{
	"-Xmx": {"maximum heap size", minHeap, math.MaxInt64, func(o *config.Options) *int64 { return &o.MaxHeap }},
	"-Xms": {"initial heap size", 0, math.MaxInt64, func(o *config.Options) *int64 { return &o.InitialHeap }},
	"-Xmn": {"young generation size", 1, math.MaxInt64, func(o *config.Options) *int64 { return &o.YoungSize }},
	"-Xss": {"thread stack size", minStack, maxStack, func(o *config.Options) *int64 { return &o.StackSize }},
}

func (s sizeOption) set(options *config.Options, option, value string, unit int64) error {
	size, ok := parseSize(value)
	switch {
	case !ok || size > s.max/unit:
		return errorf("Invalid %s: %s", s.what, option)
	case size*unit < s.min:
		return errorf("Invalid %s: %s is too small. Specify at least %dk", s.what, option, (s.min+1023)>>10)
	}
	*s.field(options) = size * unit
	return nil
}

// parseSize reads a number that may end in k, m, g or t.
func parseSize(text string) (size int64, ok bool) {
	digits, shift := strings.ToLower(text), 0
	for i, suffix := range []string{"k", "m", "g", "t"} {
		if rest, found := strings.CutSuffix(digits, suffix); found {
			digits, shift = rest, 10*(i+1)
			break
		}
	}
	base := 10
	if hex, found := strings.CutPrefix(digits, "0x"); found {
		digits, base = hex, 16
	}
	n, err := strconv.ParseUint(digits, base, 63-shift)
	return int64(n) << shift, err == nil
}

// tuningFlags choose among parts of HotSpot and change no program's meaning.
// Start scripts are full of them, so they earn a warning and no error.
var tuningFlags = []string{
	"UseSerialGC", "UseParallelGC", "UseG1GC", "UseZGC", "UseShenandoahGC", "UseStringDeduplication",
	"ParallelGCThreads", "ConcGCThreads", "MaxGCPauseMillis", "AlwaysPreTouch", "UseCompressedOops",
	"TieredCompilation", "TieredStopAtLevel", "CICompilerCount", "ReservedCodeCacheSize",
	"MetaspaceSize", "MaxMetaspaceSize", "UsePerfData", "OmitStackTraceInFastThrow",
}

// applyFlag applies what follows -XX:.
func (p *parser) applyFlag(flag string) (known bool, err error) {
	setting, value, _ := strings.Cut(flag, "=")
	name := strings.TrimLeft(setting, "+-")
	signed := name != setting
	if target := p.booleanFlag(name); target != nil {
		if !signed {
			return true, errorf("Missing +/- setting for VM option '%s'", name)
		}
		*target = setting[0] == '+'
		return true, nil
	}
	if slices.Contains(tuningFlags, name) {
		p.warn("Ignoring -XX:%s, which tunes HotSpot", flag)
		return true, nil
	}
	option := "-XX:" + flag
	switch setting {
	case "MaxHeapSize":
		err = sizeOptions["-Xmx"].set(&p.Options, option, value, 1)
	case "InitialHeapSize":
		err = sizeOptions["-Xms"].set(&p.Options, option, value, 1)
	case "ThreadStackSize":
		err = sizeOptions["-Xss"].set(&p.Options, option, value, 1<<10)
	case "MaxDirectMemorySize":
		size, ok := parseSize(value)
		if !ok {
			return true, errorf("Improperly specified VM option '%s'", flag)
		}
		p.SetProperty("sun.nio.MaxDirectMemorySize", strconv.FormatInt(size, 10))
	case "ActiveProcessorCount":
		p.ActiveProcessorCount, err = parseCount(flag, value)
	case "MaxJavaStackTraceDepth":
		p.MaxJavaStackTraceDepth, err = parseCount(flag, value)
	case "ScavengeALotInterval":
		p.ScavengeALotInterval, err = parseCount(flag, value)
	default:
		return applyCompilerFlag(&p.Compiler, setting, value)
	}
	return true, err
}

func (p *parser) booleanFlag(name string) *bool {
	switch name {
	case "DisableExplicitGC":
		return &p.DisableExplicitGC
	case "ExitOnOutOfMemoryError":
		return &p.ExitOnOutOfMemoryError
	case "ShowCodeDetailsInExceptionMessages":
		return &p.ShowCodeDetails
	case "PrintCompilation":
		return &p.Compiler.PrintCompilation
	case "PrintInlining":
		return &p.Compiler.PrintInlining
	case "DumpPerfMapAtExit":
		return &p.Compiler.DumpPerfMap
	case "ReplayCompiles":
		return &p.Compiler.Replay
	case "UnlockDiagnosticVMOptions", "UnlockExperimentalVMOptions", "IgnoreUnrecognizedVMOptions":
		return new(bool)
	}
	return nil
}

func parseCount(flag, value string) (int, error) {
	n, err := strconv.ParseUint(value, 10, 31)
	if err != nil {
		return 0, errorf("Improperly specified VM option '%s'", flag)
	}
	return int(n), nil
}

// applyCompilerFlag applies a -XX: option that has a value.
func applyCompilerFlag(o *config.CompilerOptions, name, value string) (known bool, err error) {
	switch name {
	case "CompileCommand":
		if err = o.AddCommand(value); err != nil {
			err = errorf("Error: %v", err)
		}
	case "CICrashAt":
		o.CrashAt, err = parseCount(name+"="+value, value)
	case "DeoptimizeALotInterval":
		o.DeoptimizeALotInterval, err = parseCount(name+"="+value, value)
	case "AOTCacheOutput":
		o.TrainingOutput = value
	case "AOTCache":
		o.TrainingInput = value
	case "ReplayDataFile":
		o.ReplayFile = value
	default:
		return false, nil
	}
	return true, err
}
