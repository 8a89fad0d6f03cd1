package vmlog

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/jvmsa/vm/internal/units"
)

// A Setting is one -Xlog option.
type Setting struct {
	// Disable switches every output off, and is all that the setting does.
	Disable    bool
	selections []selection
	output     string
	// decorators is nil if the option leaves them as they are.
	decorators []decorator
	fileCount  int
	fileSize   int64
}

// A selection is a set of tags with a level, as in gc+heap*=debug.
type selection struct {
	text     string
	tags     []string
	wildcard bool
	// wanted is set if the level lets messages of level info through, which all of the VM's are.
	wanted bool
}

var levels = map[string]bool{"trace": true, "debug": true, "info": true, "warning": false, "error": false, "off": false}

// hotSpotTags are those that `java -Xlog:help` lists.
const hotSpotTags = `
add age alloc annotation aot arguments array attach barrier blocks bot breakpoint bytecode cause cds census
class classhisto cleanup codecache compaction compilation condy constantpool constraints container
continuations coops cpu cset data datacreation dcmd decoder defaultmethods deoptimization dependencies
director dump dynamic ergo event exceptions exit fastlock finalizer fingerprint free freelist gc handshake
hashtables heap heapdump humongous ihop iklass indy init inlinecache inlining install interpreter itables jfr
jit jmethod jni jvmci jvmti lambda library link liveness load loader logging malloc map mark marking
membername memops metadata metaspace methodcomparator methodhandles methodtrace mirror mmu module
monitorinflation monitormismatch monitortable native nestmates nmethod nmt normalize numa objecttagging
obsolete oldobject oom oopmap oops oopstorage os owner page pagesize parser patch path perf periodic phases
plab placeholders preempt preorder preview promotion ptrqueue purge record redefine ref refine region reloc
remset resolve safepoint sampling scavenge sealed setting smr stackbarrier stackmap stacktrace stackwalk
start startup startuptime state stats streaming stringdedup stringtable stubs subclass survivor suspend sweep
symboltable system table task thread throttle timer tlab tracking training trimnative unload unmap
unshareable update valuebasedclasses verification verify vmmutex vmoperation vmthread vtables vtablestubs
`

// Parse reads what follows "-Xlog:", which is SELECTIONS:OUTPUT:DECORATORS:OUTPUT-OPTIONS (JEP 158).
func Parse(text string) (s Setting, err error) {
	const usualCount, usualSize = 5, 20 << 20
	if text == "disable" {
		return Setting{Disable: true}, nil
	}
	parts := append(splitOutsideQuotes(text), "", "", "")
	s = Setting{output: cmp.Or(parts[1], "stdout"), fileCount: usualCount, fileSize: usualSize}
	if s.output != "stdout" && s.output != "stderr" {
		s.output = filePrefix + strings.Trim(strings.TrimPrefix(s.output, filePrefix), `"`)
	}
	for item := range strings.SplitSeq(cmp.Or(parts[0], "all"), ",") {
		one, err := parseSelection(item)
		if err != nil {
			return s, err
		}
		s.selections = append(s.selections, one)
	}
	if s.decorators, err = parseDecorators(parts[2]); err != nil {
		return s, err
	}
	return s, s.parseOutputOptions(parts[3])
}

func splitOutsideQuotes(text string) (parts []string) {
	start, quoted := 0, false
	for i, c := range text {
		if c == '"' {
			quoted = !quoted
		} else if c == ':' && !quoted {
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return append(parts, text[start:])
}

func parseSelection(text string) (selection, error) {
	tags, level, _ := strings.Cut(strings.ToLower(text), "=")
	wanted, known := levels[cmp.Or(level, "info")]
	if !known {
		return selection{}, fmt.Errorf("invalid level '%s' in log selection", level)
	}
	s := selection{text: text, wanted: wanted, wildcard: true}
	if tags == "all" {
		return s, nil
	}
	tags, s.wildcard = strings.CutSuffix(tags, "*")
	s.tags = strings.Split(tags, "+")
	for _, tag := range s.tags {
		if !slices.Contains(strings.Fields(hotSpotTags), tag) {
			return s, fmt.Errorf("invalid tag '%s' in log selection", tag)
		}
	}
	return s, nil
}

func (s *Setting) parseOutputOptions(text string) (err error) {
	for option := range strings.FieldsFuncSeq(text, func(c rune) bool { return c == ',' }) {
		valid := false
		switch key, value, _ := strings.Cut(option, "="); key {
		case "filecount":
			s.fileCount, err = strconv.Atoi(value)
			valid = err == nil && s.fileCount >= 0 && s.fileCount <= 1000
		case "filesize":
			s.fileSize, valid = units.ParseSize(value)
		case "foldmultilines": // no message has more than one
			valid = value == "true" || value == "false"
		}
		if !valid {
			return fmt.Errorf("invalid output option '%s'", option)
		}
	}
	return nil
}

func (s selection) matches(topic Topic) bool {
	tags := strings.Split(topicTags[topic], ",")
	lacking := func(tag string) bool { return !slices.Contains(tags, tag) }
	return !slices.ContainsFunc(s.tags, lacking) && (s.wildcard || len(tags) == len(s.tags))
}

// Unserved returns the selections that ask for messages of which the VM has none.
func (s Setting) Unserved() (texts []string) {
	for _, one := range s.selections {
		served := !one.wanted
		for topic := range topicCount {
			served = served || one.matches(topic)
		}
		if !served {
			texts = append(texts, one.text)
		}
	}
	return texts
}
