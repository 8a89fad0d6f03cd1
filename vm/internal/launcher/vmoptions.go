package launcher

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/jvmsa/vm/internal/config"
	"example.com/jvmsa/vm/internal/vmlog"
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
	if err := p.expandOptionFiles(); err != nil {
		return err
	}
	lenient := slices.Contains(p.vmOptions, "-XX:+IgnoreUnrecognizedVMOptions")
	for _, option := range p.vmOptions {
		if !strings.HasPrefix(option, classPathOption) {
			p.InputArguments = append(p.InputArguments, option)
		}
		if p.Main == config.ShellAgent && p.takeShellPort(option) {
			continue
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
	p.applyImplications()
	if len(p.ignored) > 0 {
		p.warn("Ignoring options that only tune or trace HotSpot: %s", strings.Join(p.ignored, " "))
	}
	if !p.PrintWarnings {
		p.Notices = slices.DeleteFunc(p.Notices, func(notice string) bool { return strings.HasPrefix(notice, warningPrefix) })
	}
	return nil
}

// expandOptionFiles puts the options of -XX:VMOptionsFile in its place, and the flags of -XX:Flags before all others.
func (p *parser) expandOptionFiles() error {
	var first, rest []string
	for _, option := range p.vmOptions {
		name, path, _ := strings.Cut(option, "=")
		if name != "-XX:VMOptionsFile" && name != "-XX:Flags" {
			rest = append(rest, option)
			continue
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return errorf("Could not open options file '%s'", path)
		}
		if name == "-XX:Flags" {
			for _, flag := range splitArgFile(string(content)) {
				first = append(first, "-XX:"+flag)
			}
			continue
		}
		options, closed := config.SplitQuoted(string(content))
		if !closed {
			return errorf("Unmatched quote in %s", path)
		}
		if slices.ContainsFunc(options, func(inner string) bool { return strings.HasPrefix(inner, name+"=") }) {
			return errorf("A VM options file may not refer to a VM options file: %s", path)
		}
		rest = append(rest, options...)
	}
	p.vmOptions = slices.Concat(first, rest)
	return nil
}

// applyImplications adds what some options need beside them.
func (p *parser) applyImplications() {
	if p.ManagementServer {
		p.addModule("jdk.management.agent")
	}
	if len(p.Agents) > 0 {
		p.addModule("java.instrument")
	}
	selection := "gc"
	if p.PrintGCDetails {
		selection = "gc*"
	}
	if p.gcLogFile != "" {
		_ = p.addLog(selection + `:file="` + p.gcLogFile + `"`) // these are valid
	} else if p.PrintGC || p.PrintGCDetails {
		_ = p.addLog(selection)
	}
}

// takeShellPort reports whether an option is the one by which jshell has its second process connect to it.
func (p *parser) takeShellPort(option string) bool {
	match := regexp.MustCompile(`^-(?:agentlib:jdwp=|Xrunjdwp:)transport=dt_socket,` +
		`address=(?:localhost|127\.0\.0\.1):(\d{1,5})` +
		`(?:,suspend=y|,includevirtualthreads=.)*$`).FindStringSubmatch(option)
	if match != nil {
		p.ShellPort, _ = strconv.Atoi(match[1]) // it is a number
	}
	return match != nil
}

func (p *parser) addModule(name string) {
	_ = p.applyModuleOption("--add-modules", name) // only --patch-module can fail
}

func (p *parser) addLog(text string) error {
	if text == "async" || strings.HasPrefix(text, "async:") {
		p.ignored = append(p.ignored, "-Xlog:"+text)
		return nil
	}
	setting, err := vmlog.Parse(text)
	if err != nil {
		return errorf("Invalid -Xlog option '-Xlog:%s': %v", text, err)
	}
	for _, selection := range setting.Unserved() {
		p.ignored = append(p.ignored, "-Xlog:"+selection)
	}
	p.Log = append(p.Log, setting)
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
			return true, p.setSize(size, option, option[4:])
		}
	}
	switch name, scope, _ := strings.Cut(option, ":"); name {
	case "-ea", "-enableassertions":
		p.Assertions.Add(scope, true)
	case "-da", "-disableassertions":
		p.Assertions.Add(scope, false)
	case "-Xlog":
		return true, p.addLog(scope)
	case "-Xloggc":
		p.gcLogFile = scope
	case "-verbose":
		topics := map[string]string{
			"": "class+load,class+unload", "class": "class+load,class+unload",
			"gc": "gc", "module": "module+load", "jni": "jni+resolve",
		}
		if topics[scope] == "" {
			return false, nil
		}
		return true, p.addLog(topics[scope])
	case "-javaagent":
		p.Agents = append(p.Agents, scope)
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
	case "-Xverify", "-Xverify:all", "-Xfuture":
		p.VerifyRemote, p.VerifyBoot = true, true
	case "-Xverify:remote":
		p.VerifyRemote, p.VerifyBoot = true, false
	case "-Xverify:none", "-noverify":
		p.VerifyRemote, p.VerifyBoot = false, false
	case "-Xrs":
		p.set("ReduceSignalUsage", "true")
	case "-Xint", "-Xmixed", "-Xcomp":
		p.UseCompiler, p.Compiler.Eager = option != "-Xint", option == "-Xcomp"
	case "-Xbatch":
		p.set("BackgroundCompilation", "false")
	case "-Xshare:off", "-Xshare:auto": // what the VM does anyway
	case "-Xcheck:jni":
		_ = p.applyHotSpotFlag("+CheckJNICalls", "", option) // it only warns
	case "-Xnoclassgc":
		_ = p.applyHotSpotFlag("-ClassUnloading", "", option)
	default:
		for _, prefix := range []string{"-Xshare:on", "-Xdebug", "-Xminf", "-Xmaxf"} {
			if strings.HasPrefix(option, prefix) {
				p.ignored = append(p.ignored, option)
				return true
			}
		}
		return false
	}
	return true
}

func (p *parser) define(definition string) {
	key, value, _ := strings.Cut(definition, "=")
	for option, property := range moduleOptions {
		if reserved := strings.TrimSuffix(property, "."); strings.HasPrefix(key, "jdk.module.") &&
			(key == reserved || strings.HasPrefix(key, reserved+".")) {
			p.warn("Ignoring -D%s, which is reserved; use %s", key, option)
			return
		}
	}
	if strings.HasPrefix(key, "com.sun.management") {
		p.set("ManagementServer", "true")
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

const warningPrefix = "jvm warning: "

func (p *parser) warn(format string, args ...any) {
	p.Notices = append(p.Notices, warningPrefix+fmt.Sprintf(format, args...))
}

var missingFeatures = []struct {
	feature  string
	prefixes []string
}{
	{"JVMTI", []string{"-agentlib:", "-agentpath:", "-Xrun"}},
	{"class data sharing", []string{"-Xshare:dump"}},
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
