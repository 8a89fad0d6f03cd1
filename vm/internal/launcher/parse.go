package launcher

import (
	"fmt"
	"os"
	"strings"
)

const sourceLauncher = "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher"

// Parse reads the arguments after the program's name, and the variables through
// which java takes options. An error is a whole message for standard error, and
// the exit status that goes with it is 1.
func Parse(args []string, getenv func(string) string) (*Command, error) {
	p := parser{numbered: map[string]int{}}
	p.SetDefaults()
	p.setClassPath(getenv("CLASSPATH"))

	if err := p.takeVMOptions("JAVA_TOOL_OPTIONS", getenv); err != nil {
		return nil, err
	}
	prefix, err := p.splitVariable("JDK_JAVA_OPTIONS", "NOTE: ", getenv)
	if err != nil {
		return nil, err
	}
	if err := p.parseOptions(prefix); err != nil {
		return nil, err
	}
	if p.done {
		return nil, message("Error: JDK_JAVA_OPTIONS can hold only options that go on to run a program")
	}
	if err := p.parseOptions(args); err != nil {
		return nil, err
	}
	if err := p.takeVMOptions("_JAVA_OPTIONS", getenv); err != nil {
		return nil, err
	}
	if err := p.finish(); err != nil {
		return nil, err
	}
	return &p.Command, nil
}

type parser struct {
	Command
	pending     []word
	done        bool // no more options follow
	noArgFiles  bool
	sourceLevel string
	numbered    map[string]int // how often each repeatable module option came
	vmOptions   []string
	ignored     []string // options that only tune HotSpot
	gcLogFile   string
}

// A word is an argument. One that came from a file names no further file.
type word struct {
	text    string
	literal bool
}

// A message is an error in the launcher's own words.
type message string

func (m message) Error() string { return string(m) }

func errorf(format string, args ...any) error { return message(fmt.Sprintf(format, args...)) }

// next takes the next argument, reading any @file that stands in the way.
func (p *parser) next() (arg string, ok bool, err error) {
	for len(p.pending) > 0 {
		w := p.pending[0]
		p.pending = p.pending[1:]
		path, isFile := strings.CutPrefix(w.text, "@")
		switch {
		case !isFile || path == "" || w.literal || p.noArgFiles:
			return w.text, true, nil
		case path[0] == '@':
			return path, true, nil
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return "", false, errorf("Error: could not open `%s'", path)
		}
		var words []word
		for _, text := range splitArgFile(string(content)) {
			words = append(words, word{text, true})
		}
		p.pending = append(words, p.pending...)
	}
	return "", false, nil
}

func (p *parser) parseOptions(args []string) error {
	for _, arg := range args {
		p.pending = append(p.pending, word{text: arg})
	}
	for !p.done {
		arg, ok, err := p.next()
		if !ok {
			return err
		}
		if !strings.HasPrefix(arg, "-") {
			p.Main, p.done = arg, true
		} else if err := p.parseOption(arg); err != nil {
			return err
		}
	}
	for _, w := range p.pending {
		p.Arguments = append(p.Arguments, w.text)
	}
	return nil
}

// valueOptions gives each option that takes a value its long name, and the
// words for what is missing when it has none.
var valueOptions = map[string]struct{ name, needs string }{
	"-cp":                    {"--class-path", "class path specification"},
	"-classpath":             {"--class-path", "class path specification"},
	"--class-path":           {"--class-path", "class path specification"},
	"-p":                     {"--module-path", "module path specification"},
	"--module-path":          {"--module-path", "module path specification"},
	"--upgrade-module-path":  {"--upgrade-module-path", "module path specification"},
	"-m":                     {"--module", "module name"},
	"--module":               {"--module", "module name"},
	"-d":                     {"--describe-module", "module name"},
	"--describe-module":      {"--describe-module", "module name"},
	"--source":               {"--source", "source version"},
	"--java-home":            {"--java-home", "the directory of a JDK 25"},
	"--make-home":            {"--make-home", "a directory to make"},
	"--add-modules":          {"--add-modules", "modules to be specified"},
	"--limit-modules":        {"--limit-modules", "modules to be specified"},
	"--add-exports":          {"--add-exports", "modules to be specified"},
	"--add-opens":            {"--add-opens", "modules to be specified"},
	"--add-reads":            {"--add-reads", "modules to be specified"},
	"--patch-module":         {"--patch-module", "modules to be specified"},
	"--enable-native-access": {"--enable-native-access", "modules to be specified"},
}

func (p *parser) parseOption(arg string) error {
	name, value, joined := strings.Cut(arg, "=")
	option, takesValue := valueOptions[name]
	if !takesValue || joined && !strings.HasPrefix(name, "--") {
		p.parseSwitch(arg)
		return nil
	}
	if !joined {
		next, ok, err := p.next()
		if err != nil {
			return err
		}
		if !ok || strings.HasPrefix(next, "-") && option.name != "--class-path" {
			return errorf("Error: %s requires %s", name, option.needs)
		}
		value = next
	}
	switch option.name {
	case "--class-path":
		p.vmOptions = append(p.vmOptions, classPathOption+expandClassPath(value))
	case "--module":
		p.Mode, p.Main, p.done = ModeModule, value, true
	case "--describe-module":
		p.Action, p.Main = DescribeModule, value
	case "--source":
		p.sourceLevel = value
	case "--make-home":
		p.Action, p.Main = MakeHome, value
	case "--java-home":
		p.JavaHome = value
	default:
		p.vmOptions = append(p.vmOptions, option.name+"="+value)
	}
	return nil
}

func (p *parser) parseSwitch(arg string) {
	stream := Stderr
	if strings.HasPrefix(arg, "--") {
		stream = Stdout
	}
	switch arg {
	case "-jar":
		p.Mode = ModeJar
	case "-version", "--version":
		p.Action, p.Version, p.done = ShowVersion, stream, true
	case "-fullversion", "--full-version", "-Xinternalversion":
		p.Action, p.Version, p.done = ShowFullVersion, stream, true
	case "-showversion", "--show-version":
		p.Version = stream
	case "-h", "-help", "-?", "--help", "-X", "--help-extra", "-Xlog:help":
		p.Action, p.done = ShowHelp, true
	case "--dry-run":
		p.Action = DryRun
	case "--list-modules":
		p.Action = ListModules
	case "--validate-modules":
		p.Action = BootOnly
		p.vmOptions = append(p.vmOptions, "-Djdk.module.validation=true")
	case "--show-module-resolution":
		p.vmOptions = append(p.vmOptions, "-Djdk.module.showModuleResolution=true")
	case "-Xdiag":
		p.vmOptions = append(p.vmOptions, "-Dsun.java.launcher.diag=true")
	case "--disable-@files":
		p.noArgFiles = true
	case "-server", "-client":
	default:
		if arg == "-XshowSettings" || strings.HasPrefix(arg, "-XshowSettings:") {
			p.ShowSettings = arg
		} else {
			p.vmOptions = append(p.vmOptions, arg)
		}
	}
}

func (p *parser) finish() error {
	if p.Action == RunMain || p.Action == DryRun {
		if err := p.chooseMode(); err != nil {
			return err
		}
	}
	if err := p.applyVMOptions(); err != nil {
		return err
	}
	if p.Compiler.Replay {
		if p.Action = ReplayCompile; p.Compiler.ReplayFile == "" {
			return message("Error: -XX:+ReplayCompiles needs -XX:ReplayDataFile=FILE")
		}
	}
	if p.Main == "" && (p.Action == RunMain || p.Action == DryRun) {
		return message(strings.TrimSpace(Usage))
	}
	if p.Mode == ModeJar {
		p.SetProperty(classPathProperty, p.Main)
	}
	if p.Mode != 0 {
		p.SetProperty("sun.java.command", strings.Join(append([]string{p.Main}, p.Arguments...), " "))
	}
	p.SetProperty("sun.java.launcher", "SUN_STANDARD")
	return nil
}

func (p *parser) chooseMode() error {
	switch {
	case p.sourceLevel != "" && p.Mode != 0:
		return message("Error: --source cannot be used with -jar or --module")
	case p.Mode == ModeJar && p.Main == "":
		return message("Error: -jar requires jar file specification")
	case p.Mode == ModeJar:
		if !exists(p.Main) {
			return errorf("Error: Unable to access jarfile %s", p.Main)
		}
	case p.Mode == ModeModule:
		module, _, _ := strings.Cut(p.Main, "/")
		p.vmOptions = append(p.vmOptions, "-Djdk.module.main="+module)
	case p.Main == "":
	case p.sourceLevel != "" || strings.HasSuffix(p.Main, ".java") && exists(p.Main):
		if p.sourceLevel != "" {
			p.vmOptions = append(p.vmOptions, "-Djdk.internal.javac.source="+p.sourceLevel)
		}
		p.vmOptions = append(p.vmOptions, "--add-modules=ALL-DEFAULT")
		p.Mode, p.Main, p.Arguments = ModeSource, sourceLauncher, append([]string{p.Main}, p.Arguments...)
	default:
		p.Mode = ModeClass
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
