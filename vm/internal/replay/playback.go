package replay

import (
	"cmp"
	"fmt"

	"example.com/jvmsa/vm/internal/compilation"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/profile"
)

// A Playback is the World of a replay file.
type Playback struct {
	dialogue
	Request compilation.Request

	profiles map[*meta.Method]profile.Method
	tree     []treeEntry // what is still to be inlined
	// difference is the first from the recorded compilation.
	difference error
}

type treeEntry struct {
	depth, bci int
	method     *meta.Method
}

func (e treeEntry) notInlined() error {
	return fmt.Errorf("the recorded compilation inlined %v at bci %d, and this one did not", e.method, e.bci)
}

func (p *Playback) miss(q question, _ terms) {
	var about fmt.Stringer = q.class
	if q.method != nil {
		about = q.method
	}
	if p.difference == nil {
		p.difference = fmt.Errorf("the compiler needs a %s line about %v, and the file has none", q.keyword, about)
	}
}

// Profile gives the recorded profile.
func (p *Playback) Profile(m *meta.Method) profile.Method {
	sites, known := p.profiles[m]
	if !known {
		p.miss(question{&topic{keyword: "profile"}, terms{method: m}}, terms{})
	}
	return sites
}

// Visible gives a class only if the recorded run had it, and the holder's loader has it now.
func (p *Playback) Visible(holder *meta.Class, name string) *meta.Class {
	c := p.dialogue.Visible(holder, name)
	if c == nil {
		return nil
	}
	if element := c.Element(); element.File != nil && !element.Hidden && holder.Loader.Loaded(element.Name) != element {
		return nil
	}
	return c
}

// Inline enforces the recorded tree.
func (p *Playback) Inline(d compilation.Decision) compilation.Decision {
	switch recorded := len(p.tree) > 0 && p.tree[0] == (treeEntry{d.Depth, d.At.BCI, d.Callee}); {
	case d.Required && recorded: // as where a later compiler has an intrinsic
		p.difference = cmp.Or(p.difference, p.tree[0].notInlined())
		p.skipSubtree()
	case d.Required:
	case recorded:
		p.tree, d.Inline, d.Reason = p.tree[1:], true, "force inline by ciReplay"
	default:
		d.Inline, d.Reason = false, "disallowed by ciReplay"
	}
	return d
}

func (p *Playback) skipSubtree() {
	depth := p.tree[0].depth
	for p.tree = p.tree[1:]; len(p.tree) > 0 && p.tree[0].depth > depth; {
		p.tree = p.tree[1:]
	}
}

// Divergence says, after the compilation, how it was not the recorded one.
func (p *Playback) Divergence() error {
	if len(p.tree) > 0 {
		return cmp.Or(p.difference, p.tree[0].notInlined())
	}
	return p.difference
}
