package jhsdb

import (
	"slices"
	"strconv"
	"strings"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/sa/debugger"
)

// renamed are the commands of clhsdb that are the start of one of sa's.
var renamed = map[string]string{
	"findpc": "whatis", "findsym": "whatis", "symbol": "whatis", "print": "whatis",
	"printas": "types", "type": "types", "field": "types --fields",
	"printstatics": "types --statics", "vmstructsdump": "types --fields",
	"dis": "disasm", "disassemble": "disasm --whole", "pstack": "jstack --mixed", "pmap": "jmap",
	"universe": "heap", "jhisto": "jmap --histo", "revptrs": "path", "class": "classes", "sysprops": "jinfo --sysprops",
	"intConstant": "constant", "longConstant": "constant", "bt": "where",
}

// reworded are those whose first argument decides.
var reworded = map[string]string{"where -a": "stack --all", "thread -a": "threads --all", "flags -nd": "flags --changed"}

// idle are settings that sa has no need of: it checks no versions, and has no assertions or traces to turn on.
var idle = []string{"assert", "verbose", "versioncheck", "reattach"}

// missing are those that sa lacks, each with what comes nearest.
var missing = map[string]string{
	"buildreplayjars": "bytecode CLASS -o FILE", "dumpcodecache": "disasm METHOD",
	"livenmethods": "disasm METHOD", "printall": "bytecode CLASS",
	"jdis": "bytecode CLASS", "printmdo": "types MethodData ADDRESS", "g1regiondetails": "heap", "scanoops": "objects CLASS",
	"search": "path ADDRESS", "threadcontext": "stack --mixed", "tokenize": "echo on", "dumpreplaydata": "replay -o FILE",
}

// Translate turns one of clhsdb's commands into sa's, or into none. It leaves any other as it is.
func Translate(words []string) ([]string, error) {
	name, args := words[0], words[1:]
	if start, found := reworded[strings.Join(words[:min(2, len(words))], " ")]; found {
		return append(strings.Fields(start), words[2:]...), nil
	}
	switch {
	case renamed[name] != "":
		// clhsdb writes class names with slashes.
		if name == "class" && len(args) == 1 {
			args = []string{strings.ReplaceAll(args[0], "/", ".")}
		}
		return append(strings.Fields(renamed[name]), args...), nil
	case name == "help" && len(args) == 1 && renamed[args[0]] != "":
		return []string{name, strings.Fields(renamed[args[0]])[0]}, nil
	case name == "examine", name == "mem":
		return peek(slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "-v" }))
	case name == "dumpheap":
		return dumpheap(args), nil
	case slices.Contains(idle, name):
		return nil, nil
	case missing[name] != "":
		return nil, debugger.Errorf(debugger.Unsupported, "sa does not have clhsdb's %s; the nearest is `%s`",
			name, missing[name])
	}
	return words, nil
}

// peek reads ADDRESS, ADDRESS/COUNT and FIRST,LAST.
func peek(args []string) ([]string, error) {
	text := strings.Join(args, "")
	if start, count, counted := strings.Cut(text, "/"); counted {
		return []string{"peek", start, count}, nil
	}
	first, last, spanned := strings.Cut(text, ",")
	if !spanned {
		return []string{"peek", text, "1"}, nil
	}
	from, fromErr := debugger.ParseAddress(first)
	to, toErr := debugger.ParseAddress(last)
	if fromErr != nil || toErr != nil || to < from {
		return nil, command.Usagef("%q is not a range; write one as 0x7f0012345600,0x7f0012345678", text)
	}
	return []string{"peek", first, strconv.FormatUint(uint64(to-from)/debugger.WordSize+1, 10)}, nil
}

func dumpheap(args []string) []string {
	words := []string{"jmap", "--binaryheap"}
	for _, arg := range args {
		if !strings.HasPrefix(arg, "gz=") {
			arg = "dumpfile=" + arg
		}
		words = append(words, "--"+arg)
	}
	return words
}
