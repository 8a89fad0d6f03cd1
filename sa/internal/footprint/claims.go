package footprint

import (
	"cmp"
	"slices"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/code"
	"example.com/jvmsa/sa/types"
)

// A claim is memory whose owner is known.
type claim struct {
	debugger.Range
	owner owner
}

// claims are in ascending order.
func (p *Process) claims(mappings []debugger.Mapping) []claim {
	claims := slices.Concat([]claim{{p.Model.Heap.Reserved(), inHeap}}, p.codeClaims(),
		p.stackClaims(mappings), p.metaspaceClaims(mappings))
	slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Compare(a.Start, b.Start) })
	return claims
}

func (p *Process) codeClaims() (claims []claim) {
	if p.Model.IsOwnVM() {
		bounds, err := types.Globals[struct {
			Low  Address `vm:"CodeCache::_low_bound"`
			High Address `vm:"CodeCache::_high_bound"`
		}](p.Model.DB)
		p.Gap("the code cache", err)
		return []claim{{debugger.Range{Start: bounds.Low, End: bounds.High}, inCode}}
	}
	cache, err := code.Of(p.Model.DB)
	if p.Gap("the code cache", err); err != nil {
		return nil
	}
	for _, r := range cache.Ranges() {
		claims = append(claims, claim{r, inCode})
	}
	return claims
}

// stackClaims takes a Java thread's stack from the VM, and any other's from where its stack pointer is.
func (p *Process) stackClaims(mappings []debugger.Mapping) (claims []claim) {
	claimed := map[*debugger.Thread]bool{}
	threads, err := p.VM.JavaThreads()
	p.Gap("some threads", err)
	for _, thread := range threads {
		t := thread.Java()
		claims = append(claims, claim{t.Stack, inStacks})
		claimed[t.OS] = t.OS.CPU() != nil && t.Stack.Contains(t.OS.CPU().SP())
	}
	// Go's stacks are in its heap.
	if p.Model.IsOwnVM() {
		return claims
	}
	for i := range p.OSThreads {
		if os := &p.OSThreads[i]; os.CPU() != nil && !claimed[os] {
			stack, _ := debugger.MappingAt(mappings, os.CPU().SP())
			claims = append(claims, claim{stack.Range, inStacks})
		}
	}
	return claims
}

// metaspaceClaims goes by where the classes and their constant pools lie, since the VM exports no bounds.
// A mapping may have been joined to a neighbour, so only what is near them counts.
func (p *Process) metaspaceClaims(mappings []debugger.Mapping) []claim {
	const before, after = 256 << 10, 2 << 20
	spans := map[Address]debugger.Range{}
	include := func(addr Address) {
		m, _ := debugger.MappingAt(mappings, addr)
		span := cmp.Or(spans[m.Start], debugger.Range{Start: m.End})
		spans[m.Start] = debugger.Range{
			Start: max(m.Start, min(span.Start, addr-before)), End: min(m.End, max(span.End, addr+after)),
		}
	}
	classes, err := p.Model.Loaded()
	p.Gap("some classes", err)
	for _, class := range classes {
		if include(class.Address); !class.IsArray() {
			if pool, err := class.Constants(); err == nil {
				include(pool.Address)
			}
		}
	}
	var claims []claim
	for _, span := range spans {
		claims = append(claims, claim{span, inMetaspace})
	}
	return claims
}

// split cuts a mapping where claims begin and end, since the kernel joins neighbours.
func split(m debugger.Mapping, claims []claim) []claim {
	rest := inOther
	if m.File() != "" {
		rest = inFiles
	}
	var parts []claim
	at := m.Start
	add := func(end Address, of owner) {
		if end = min(end, m.End); end > at {
			parts, at = append(parts, claim{debugger.Range{Start: at, End: end}, of}), end
		}
	}
	for _, c := range claims {
		if c.Start >= m.End {
			break
		}
		if c.End > at {
			add(c.Start, rest)
			add(c.End, c.owner)
		}
	}
	add(m.End, rest)
	return parts
}
