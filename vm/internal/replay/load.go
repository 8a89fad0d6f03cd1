package replay

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/compilation"
	"example.com/jvmsa/vm/internal/link"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/profile"
	"example.com/jvmsa/vm/internal/rt"
)

// A loader reads a replay file. It reports a problem by panicking with a lineError.
type loader struct {
	*Playback
	t       *rt.Thread
	words   []string // the rest of the current line
	classes map[string]*meta.Class
	// context is the loader of the compiled method's holder.
	context  meta.LoaderKind
	profiled *meta.Method
}

type lineError string

func fail(format string, args ...any) { panic(lineError(fmt.Sprintf(format, args...))) }

// Load loads the classes of a replay file, and initialises none of them.
func Load(t *rt.Thread, live compilation.World, text string) (*Playback, error) {
	p := &Playback{profiles: map[*meta.Method]profile.Method{}}
	p.dialogue = dialogue{World: live, answers: map[question]terms{}, fresh: p.miss}
	var lines [][]string
	for line := range strings.Lines(strings.TrimPrefix(text, byteOrderMark)) {
		words, err := splitLine(line)
		if lines = append(lines, words); err != nil {
			return nil, fmt.Errorf("line %d: %w", len(lines), err)
		}
	}
	l := loader{Playback: p, t: t, classes: map[string]*meta.Class{}, context: contextOf(lines)}
	versioned := false
	for i, words := range lines {
		if len(words) == 0 {
			continue
		}
		if versioned = versioned || words[0] == "version"; !versioned {
			return nil, fmt.Errorf("line %d: a replay file starts with its version", i+1)
		}
		if problem := l.tryLine(words); problem != "" {
			return nil, fmt.Errorf("line %d: %s", i+1, problem)
		}
	}
	if p.Request.Method == nil {
		return nil, fmt.Errorf("line %d: the file ends without a compile line", max(len(lines), 1))
	}
	return p, nil
}

// NeedsNarrowReferences reports whether a replay file is from a VM that had them, since its
// offsets of fields hold for no other. Those of version 1 are not, and have no such line.
func NeedsNarrowReferences(text string) bool {
	for line := range strings.Lines(text) {
		if words, _ := splitLine(line); slices.Equal(words, []string{"references", "4"}) { // Load reports a bad line
			return true
		}
	}
	return false
}

// contextOf looks ahead for the loader of the compiled method's holder.
func contextOf(lines [][]string) meta.LoaderKind {
	compile := slices.IndexFunc(lines, func(words []string) bool { return len(words) > 1 && words[0] == "compile" })
	for _, words := range lines[:max(compile, 0)] {
		if len(words) > 2 && strings.HasSuffix(words[0], "Klass") && words[1] == lines[compile][1] {
			return min(kindNamed(words[2]), meta.AppLoader)
		}
	}
	return meta.BootLoader
}

func (l *loader) tryLine(words []string) (problem lineError) {
	defer func() {
		recovered := recover()
		if problem, _ = recovered.(lineError); problem == "" && recovered != nil {
			panic(recovered)
		}
	}()
	l.words = words
	if thrown := l.t.Try(l.readLine); thrown != obj.Null {
		fail("%s", classfile.ToUTF8(obj.StringOf(l.t.CallMethod(thrown, "toString", "()Ljava/lang/String;").Ref())))
	}
	if len(l.words) > 0 {
		fail("%q is one word too many", l.words[0])
	}
	return ""
}

func (l *loader) readLine() {
	switch keyword := l.word(); keyword {
	case "version":
		if version := l.number(); version < 1 || version > formatVersion {
			fail("the file has version %d, and this VM reads up to version %d; HotSpot's files are for HotSpot",
				version, formatVersion)
		}
	case "references":
		if size := l.number(); size != int64(obj.SizeOf('L')) {
			fail("the file is from a VM whose references took %d bytes, and this one's cannot; try a smaller -Xmx", size)
		}
	case "entry":
		l.Request.EntryLocks, l.Request.Cautious = l.within(0, math.MaxUint8), l.flag()
	case "instanceKlass", "generatedKlass":
		l.declare(keyword == "generatedKlass")
	case "object", "mirror":
		l.standIn(keyword == "mirror")
	case "profile":
		l.profiled = l.method()
		l.profiles[l.profiled] = nil
	case "branch", "switch", "receivers":
		l.readSite(keyword)
	case "compile":
		l.readCompile()
	default:
		i := slices.IndexFunc(topics, func(t *topic) bool { return t.keyword == keyword })
		if i < 0 {
			fail("unknown command %q", keyword)
		}
		l.readAnswer(topics[i])
	}
}

func (l *loader) readAnswer(about *topic) {
	q := question{about, l.terms(about.asked)}
	if l.word() != "=" {
		fail("expected = between the question and its answer")
	}
	answer := l.terms(about.answered)
	if l.answers[q] = answer; about == aboutVisible && answer.class != nil && q.class != nil && !answer.class.Element().Hidden {
		l.t.LoadClass(q.class.Loader, q.name)
	}
}

func (l *loader) readSite(keyword string) {
	if l.profiled == nil {
		fail("%s comes before any profile line", keyword)
	}
	site := profile.Site{BCI: l.within(0, len(l.profiled.File.Code.Bytes)-1)}
	count := func() uint32 { return uint32(l.within(0, math.MaxUint32)) }
	switch keyword {
	case "branch":
		site.Taken, site.NotTaken = count(), count()
	case "switch":
		for len(l.words) > 0 {
			site.Cases = append(site.Cases, count())
		}
	default:
		for site.Taken, site.Many = count(), l.flag(); len(l.words) > 0; {
			site.Receivers = append(site.Receivers, l.class())
		}
	}
	l.profiles[l.profiled] = append(l.profiles[l.profiled], site)
}

func (l *loader) readCompile() {
	m := l.method()
	l.Request.Method, l.Request.EntryBCI = m, l.within(-1, len(m.File.Code.Bytes)-1)
	l.t.Link(m.Class)
	if l.number(); l.word() != "inline" {
		fail("expected the inline tree")
	}
	for range l.within(0, len(l.words)) {
		depth, bci, _, callee := l.number(), l.number(), l.number(), l.method()
		if l.t.Link(callee.Class); depth > 0 {
			l.tree = append(l.tree, treeEntry{int(depth), int(bci), callee})
		}
	}
}

func (l *loader) terms(shape string) (t terms) {
	for _, part := range shape {
		if strings.ContainsRune("cmfo", part) && len(l.words) > 0 && l.words[0] == absent {
			l.word()
			continue
		}
		switch part {
		case 'c':
			t.class = l.class()
		case 'm':
			t.method = l.method()
		case 'f':
			t.field = l.field()
		case 'o':
			t.object = l.within(1, len(l.objects))
		case 'n':
			t.name = l.word()
		case '#':
			t.number = l.number()
		case '?':
			t.flag = l.flag()
		}
	}
	return t
}

func (l *loader) word() (word string) {
	if len(l.words) == 0 {
		fail("the line ends too soon")
	}
	word, l.words = l.words[0], l.words[1:]
	return word
}

func (l *loader) number() int64 {
	word := l.word()
	n, err := strconv.ParseInt(word, 10, 64)
	if err != nil {
		fail("%q is not a number", word)
	}
	return n
}

func (l *loader) within(least, most int) int {
	n := int(l.number())
	if n < least || n > most {
		fail("%d is not between %d and %d", n, least, most)
	}
	return n
}

func (l *loader) flag() bool { return l.within(0, 1) == 1 }

func (l *loader) method() *meta.Method {
	class, name, descriptor := l.class(), l.word(), l.word()
	m := cmp.Or(class.DeclaredMethod(name, descriptor), link.HandleIntrinsic(class, name, descriptor))
	if m == nil {
		fail("%s has no method %s%s", class, name, descriptor)
	}
	return m
}

func (l *loader) field() *meta.Field {
	class, name, descriptor := l.class(), l.word(), l.word()
	f := class.LookupField(name, descriptor)
	if f == nil {
		fail("%s has no field %s %s", class, name, descriptor)
	}
	return f
}
