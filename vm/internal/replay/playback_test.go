package replay

import (
	"strings"
	"testing"

	"example.com/jvmsa/vm/internal/compilation"
	"example.com/jvmsa/vm/internal/meta"
)

func TestANewIntrinsicCostsOnlyItsOwnSubtree(t *testing.T) {
	method := func(name string) *meta.Method {
		m := &meta.Method{}
		m.Class, m.Name, m.Descriptor = &meta.Class{Name: "Library"}, name, "()V"
		return m
	}
	replaced, helper, next := method("replaced"), method("helper"), method("next")
	p := &Playback{tree: []treeEntry{{1, 3, replaced}, {2, 0, helper}, {1, 9, next}}}
	p.Inline(compilation.Decision{Callee: replaced, Depth: 1, At: meta.Location{BCI: 3}, Inline: true, Required: true})
	if !p.Inline(compilation.Decision{Callee: next, Depth: 1, At: meta.Location{BCI: 9}}).Inline {
		t.Error("the call after the intrinsic is not inlined")
	}
	if err := p.Divergence(); err == nil || !strings.Contains(err.Error(), "Library.replaced") {
		t.Errorf("the difference is %v", err)
	}
}
