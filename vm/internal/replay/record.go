package replay

import (
	"encoding/base64"
	"fmt"
	"slices"
	"unsafe"

	"example.com/jvmsa/vm/internal/compilation"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/profile"
)

// A Recorder is a World that writes down what another one answers. It serves one
// thread, one compilation after another, and keeps the text where a debugger finds it.
type Recorder struct {
	dialogue
	// The file is body and then tree, which is the compile line.
	body, tree line
	countAt    int
	inlined    int
	shown      *layout.ReplayText
	// draft is the line being made. The lines of the classes that it names must get into the body first.
	draft line

	profiles  map[*meta.Method]profile.Method
	declared  map[*meta.Class]bool
	described int // objects
}

// Begin starts on a compilation.
func (r *Recorder) Begin(live compilation.World, request compilation.Request, shown *layout.ReplayText) {
	*shown = layout.ReplayText{}
	*r = Recorder{
		dialogue: dialogue{World: live, answers: emptied(r.answers), objects: r.objects[:0], live: true, fresh: r.record},
		body: fmt.Appendf(r.body[:0], "version %d\nentry %d %d\nreferences %d\n",
			formatVersion, request.EntryLocks, obj.Bool(request.Cautious), obj.SizeOf('L')),
		tree: r.tree, draft: r.draft, shown: shown, profiles: emptied(r.profiles), declared: emptied(r.declared),
	}
	r.tree = r.method(append(r.tree[:0], "compile"...), request.Method)
	r.tree = r.tree.number(int64(request.EntryBCI)).number(tier).word("inline")
	r.countAt, r.tree = len(r.tree), append(r.tree, "      "...)
	r.addToTree(0, -1, request.Method)
}

// emptied keeps a map's memory, unless that would take longer to clear than to grow again.
func emptied[K comparable, V any](m map[K]V) map[K]V {
	const most = 1 << 10
	if m == nil || len(m) > most {
		return make(map[K]V, most/8)
	}
	clear(m)
	return m
}

// Text returns the replay file of what has been asked so far.
func (r *Recorder) Text() []byte { return slices.Concat(r.body, r.tree, []byte("\n")) }

func (r *Recorder) write(l line) {
	r.body = append(append(r.body, l...), '\n')
	r.show()
}

func (r *Recorder) show() {
	*r.shown = layout.ReplayText{
		Body: layout.Address(unsafe.Pointer(unsafe.SliceData(r.body))), BodyLength: int32(len(r.body)),
		Last: layout.Address(unsafe.Pointer(unsafe.SliceData(r.tree))), LastLength: int32(len(r.tree)),
	}
}

func (r *Recorder) addToTree(depth, bci int, m *meta.Method) {
	const inlineLate = 0
	r.inlined++
	r.tree = r.method(r.tree.number(int64(depth)).number(int64(bci)).number(inlineLate), m)
	r.tree[r.countAt:r.countAt].number(int64(r.inlined)) // in the room that Begin left
	r.show()
}

// Inline adds to the inline tree.
func (r *Recorder) Inline(proposed compilation.Decision) compilation.Decision {
	decided := r.World.Inline(proposed)
	if decided.Inline && !proposed.Required {
		r.addToTree(proposed.Depth, proposed.At.BCI, proposed.Callee)
	}
	return decided
}

// Profile writes one line for the method, and one for each site.
func (r *Recorder) Profile(m *meta.Method) profile.Method {
	sites, known := r.profiles[m]
	if known {
		return sites
	}
	sites = r.World.Profile(m)
	r.profiles[m] = sites
	text := r.method(append(r.draft[:0], "profile"...), m)
	for _, site := range sites {
		switch bci := int64(site.BCI); {
		case site.Cases != nil:
			text = append(text, "\n  switch"...).number(bci)
			for _, count := range site.Cases {
				text = text.number(int64(count))
			}
		case site.Receivers == nil && !site.Many:
			text = append(text, "\n  branch"...).number(bci).number(int64(site.Taken)).number(int64(site.NotTaken))
		default:
			text = append(text, "\n  receivers"...).number(bci).number(int64(site.Taken)).flag(site.Many)
			for _, receiver := range site.Receivers {
				text = r.class(text, receiver)
			}
		}
	}
	r.draft = text
	r.write(text)
	return sites
}

func (r *Recorder) record(q question, answer terms) {
	for ; r.described < len(r.objects); r.described++ {
		keyword, class := "object", meta.TypeOf(r.objects[r.described])
		if class == r.Known().Class {
			keyword, class = "mirror", meta.ClassOf(r.objects[r.described])
		}
		r.write(r.class(line(keyword).number(int64(r.described+1)), class))
	}
	r.draft = r.terms(append(r.draft[:0], q.keyword...), q.asked, q.terms)
	r.draft = r.terms(append(r.draft, " ="...), q.answered, answer)
	r.write(r.draft)
}

func (r *Recorder) terms(l line, shape string, t terms) line {
	for _, part := range shape {
		switch {
		case part == 'c' && t.class != nil:
			l = r.class(l, t.class)
		case part == 'm' && t.method != nil:
			l = r.method(l, t.method)
		case part == 'f' && t.field != nil:
			l = r.class(l, t.field.Class).word(t.field.Name).word(t.field.Descriptor)
		case part == 'o' && t.object != 0:
			l = l.number(int64(t.object))
		case part == 'n':
			l = l.word(t.name)
		case part == '#':
			l = l.number(t.number)
		case part == '?':
			l = l.flag(t.flag)
		default:
			l = l.word(absent)
		}
	}
	return l
}

func (r *Recorder) method(l line, m *meta.Method) line {
	return r.class(l, m.Class).word(m.Name).word(m.Descriptor)
}

func (r *Recorder) class(l line, c *meta.Class) line {
	if c.Primitive != 0 {
		return l.word(primitivePrefix + string(rune(c.Primitive)))
	}
	r.declare(c.Element())
	return l.word(c.Name)
}

// declare writes a class's line before its first use. A class that the program
// or the library made at run time goes into the file whole.
func (r *Recorder) declare(c *meta.Class) {
	if c.File == nil || r.declared[c] {
		return
	}
	r.declared[c] = true
	linked := c.State() >= layout.Linked
	if !c.Generated {
		r.body = append(r.body, "instanceKlass"...).word(c.Name).word(c.Loader.Kind().String())
		r.body = r.body.flag(linked).number(int64(c.Checksum()))
		r.write(nil)
		return
	}
	for _, super := range append([]*meta.Class{c.Super}, c.Interfaces...) {
		r.declare(super)
	}
	host := terms{}
	if c.Hidden && c.KnownNestHost() != c {
		host.class = c.KnownNestHost()
	}
	text := r.terms(line("generatedKlass").word(c.Name).word(c.Loader.Kind().String()).flag(linked).flag(c.Hidden), "c", host)
	r.write(base64.StdEncoding.AppendEncode(append(text, ' '), c.File.Bytes()))
}
