package graph

import (
	"regexp"
	"slices"
	"strings"

	"example.com/jvmsa/sa/internal/oops"
)

// longestName is how many steps are spelled out. Past that, the last owner says more than the way to it.
const longestName = 5

// Holder says what holds a place's objects, as source would: Shop.orders.byId.
func (p *Place) Holder() string {
	for p.Kind == Element || p.Kind == Inside {
		if p = p.Parent; p.Kind == Element && p.Parent.Kind != Inside {
			break
		}
	}
	return nameOf(p.Chain())
}

// Title names the place's own objects: Shop.orders.byId[*] (Shop.Order).
func (p *Place) Title() string {
	switch {
	case p.Kind == Top:
		return "The heap"
	case p.Kind.StartsName():
		return nameOf(p.Chain())
	}
	class := SourceName(p.Class)
	return nameOf(p.Chain()) + " (" + class[strings.LastIndexByte(class, '.')+1:] + ")"
}

// Holder is as for a place.
func (r Referrer) Holder() string {
	chain := r.From.Chain()
	if r.Field != "" && r.Field[0] != '<' {
		chain = append(chain, &Place{Kind: Field, Label: r.Field, Parent: r.From})
	} else if r.Field != "" {
		return r.From.Holder()
	}
	return nameOf(chain)
}

func nameOf(chain []*Place) string {
	start, steps := chain[0], chain[1:]
	if start.Kind == Statics && len(steps) <= longestName {
		return spell(SourceName(start.Label), steps)
	}
	if start.Kind == ThreadLocal && len(steps) <= longestName {
		return spell(start.Label+".get()", steps) + ", a ThreadLocal"
	}
	last := lastOwner(steps)
	if last < 0 {
		if len(steps) > 0 {
			return spell("a "+SourceName(start.Class), steps) + " in " + origin(chain)
		}
		return origin(chain)
	}
	owned := spell(SourceName(steps[last].Parent.Class), steps[last:])
	if start.Kind == Loader {
		return owned
	}
	return owned + ", from " + origin(chain)
}

// lastOwner finds the last field of a class that is not the JDK's, unless that is far back, and then the last of any.
func lastOwner(steps []*Place) int {
	last := -1
	for i, p := range slices.Backward(steps) {
		if p.Kind != Field || p.Parent.Kind == Statics {
			continue
		}
		if !p.Parent.Wrapper && len(steps)-i <= longestName {
			return i
		}
		last = max(last, i)
	}
	return last
}

func origin(chain []*Place) string {
	switch start := chain[0]; start.Kind {
	case Statics:
		return spell(SourceName(start.Label), chain[1:min(2, len(chain))])
	case ThreadLocal:
		return "the ThreadLocal " + start.Label
	case Thread:
		return `the thread "` + start.Label + `"`
	case Frame:
		return "a variable of " + SourceName(start.Label)
	case Loader:
		return "a " + SourceName(start.Class)
	default:
		return start.Label
	}
}

func spell(start string, steps []*Place) string {
	var name strings.Builder
	name.WriteString(start)
	for _, p := range steps {
		name.WriteString(p.Step())
	}
	return name.String()
}

// Step spells the way from a place's parent.
func (p *Place) Step() string {
	switch p.Kind {
	case Field:
		return "." + p.Label
	case Element:
		return "[*]"
	}
	return ""
}

var nested = regexp.MustCompile(`([^$])\$([A-Z])`)

// SourceName spells a class as source does, as far as it can be.
func SourceName(class string) string {
	element := strings.TrimLeft(class, "[")
	brackets := strings.Repeat("[]", len(class)-len(element))
	if brackets != "" && len(element) == 1 {
		return oops.BasicType(element[0]).String() + brackets
	}
	if brackets != "" {
		element = strings.TrimSuffix(strings.TrimPrefix(element, "L"), ";")
	}
	return nested.ReplaceAllString(element, "$1.$2") + brackets
}
