package launcher

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

const (
	minHeap  = 2 << 20
	minStack = 136 << 10
	maxStack = 1 << 30
)

// moduleOptions are handed to the class library as properties. A name that ends
// in a dot gets a sequence number.
var moduleOptions = map[string]string{
	"--module-path":                   "jdk.module.path",
	"--upgrade-module-path":           "jdk.module.upgrade.path",
	"--limit-modules":                 "jdk.module.limitmods",
	"--add-modules":                   "jdk.module.addmods.",
	"--add-exports":                   "jdk.module.addexports.",
	"--add-opens":                     "jdk.module.addopens.",
	"--add-reads":                     "jdk.module.addreads.",
	"--patch-module":                  "jdk.module.patch.",
	"--enable-native-access":          "jdk.module.enable.native.access.",
	"--illegal-native-access":         "jdk.module.illegal.native.access",
	"--sun-misc-unsafe-memory-access": "sun.misc.unsafe.memory.access",
}

func (p *parser) applyVMOptions() error {
	lenient := slices.Contains(p.vmOptions, "-XX:+IgnoreUnrecognizedVMOptions")
	for _, option := range p.vmOptions {
		if !strings.HasPrefix(option, classPathOption) {
			p.InputArguments = append(p.InputArguments, option)
		}
		if missing := missingFeature(option); missing != "" {
			return errorf("Error: %s needs %s, which this VM does not have; run without the option", option, missing)
		}
		known, err := p.applyVMOption(option)
		if err != nil {
			return err
		}
		if !known && !lenient {
			if flag, ok := strings.CutPrefix(option, "-XX:"); ok {
				return errorf("Unrecognized VM option '%s'\n%s", strings.TrimLeft(flag, "+-"), helpHint)
			}
			return errorf("Unrecognized option: %s\n%s", option, helpHint)
		}
	}
	if p.MaxHeap != 0 && p.InitialHeap > p.MaxHeap {
		return message("Error: Initial heap size set to a larger value than the maximum heap size")
	}
	return nil
}

func (p *parser) applyVMOption(option string) (known bool, err error) {
	if definition, ok := strings.CutPrefix(option, "-D"); ok {
		p.define(definition)
		return true, nil
	}
	if flag, ok := strings.CutPrefix(option, "-XX:"); ok {
		return p.applyFlag(flag)
	}
	if name, value, ok := strings.Cut(option, "="); ok && moduleOptions[name] != "" {
		return true, p.applyModuleOption(name, value)
	}
	if len(option) >= 4 {
		if size, ok := sizeOptions[option[:4]]; ok {
			return true, size.set(&p.Options, option, option[4:], 1)
		}
	}
	switch name, scope, _ := strings.Cut(option, ":"); name {
	case "-ea", "-enableassertions":
		p.Assertions.Add(scope, true)
	case "-da", "-disableassertions":
		p.Assertions.Add(scope, false)
	case "-Xbootclasspath/a":
		p.BootClassPath = append(p.BootClassPath, filepath.SplitList(scope)...)
		p.SetProperty("jdk.boot.class.path.append", strings.Join(p.BootClassPath, ":"))
	default:
		return p.applySwitch(option), nil
	}
	return true, nil
}

func (p *parser) applySwitch(option string) (known bool) {
	switch option {
	case "-esa", "-enablesystemassertions":
		p.Assertions.System = true
	case "-dsa", "-disablesystemassertions":
		p.Assertions.System = false
	case "--enable-preview":
		p.EnablePreview = true
	case "--finalization=enabled", "--finalization=disabled":
		p.NoFinalization = option == "--finalization=disabled"
	case "-verbose", "-verbose:class":
		p.VerboseClass = true
	case "-verbose:gc":
		p.VerboseGC = true
	case "-Xverify", "-Xverify:all":
		p.SkipVerification, p.VerifyBoot = false, true
	case "-Xverify:remote":
		p.SkipVerification, p.VerifyBoot = false, false
	case "-Xverify:none", "-noverify":
		p.SkipVerification, p.VerifyBoot = true, false
	case "-Xrs":
		p.ReduceSignals = true
	case "-Xint", "-Xmixed", "-Xcomp":
		p.InterpretOnly, p.Compiler.Eager = option == "-Xint", option == "-Xcomp"
		p.Compiler.Batch = p.Compiler.Batch || p.Compiler.Eager
	case "-Xbatch":
		p.Compiler.Batch = true
	case "-Xshare:off", "-Xshare:auto": // what the VM does anyway
	default:
		return false
	}
	return true
}

func (p *parser) define(definition string) {
	key, value, _ := strings.Cut(definition, "=")
	for option, property := range moduleOptions {
		if reserved := strings.TrimSuffix(property, "."); strings.HasPrefix(key, "jdk.module.") && (key == reserved || strings.HasPrefix(key, reserved+".")) {
			p.warn("Ignoring -D%s, which is reserved; use %s", key, option)
			return
		}
	}
	p.SetProperty(key, value)
}

func (p *parser) applyModuleOption(name, value string) error {
	if name == "--patch-module" {
		module, path, ok := strings.Cut(value, "=")
		if !ok {
			return message("Error: Missing '=' after module name in --patch-module")
		}
		if p.Patches == nil {
			p.Patches = map[string][]string{}
		}
		p.Patches[module] = filepath.SplitList(path)
	}
	key := moduleOptions[name]
	if strings.HasSuffix(key, ".") {
		key += fmt.Sprint(p.numbered[name])
		p.numbered[name]++
	}
	p.SetProperty(key, value)
	return nil
}

func (p *parser) warn(format string, args ...any) {
	p.Notices = append(p.Notices, "jvm warning: "+fmt.Sprintf(format, args...))
}

var missingFeatures = []struct {
	feature  string
	prefixes []string
}{
	{"JVMTI", []string{"-agentlib:", "-agentpath:", "-javaagent:", "-Xrun"}},
	{"Flight Recorder", []string{"-XX:StartFlightRecording", "-XX:FlightRecorderOptions", "-XX:+FlightRecorder"}},
	{"class data sharing", []string{"-Xshare:on", "-Xshare:dump", "-XX:SharedArchiveFile=", "-XX:ArchiveClassesAtExit="}},
	{"unified logging", []string{"-Xlog"}},
	{"AWT", []string{"-splash:"}},
}

// missingFeature names what an option needs, if the VM lacks it.
func missingFeature(option string) string {
	for _, missing := range missingFeatures {
		if slices.ContainsFunc(missing.prefixes, func(prefix string) bool { return strings.HasPrefix(option, prefix) }) {
			return missing.feature
		}
	}
	return ""
}
