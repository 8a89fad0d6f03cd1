package frontend

import (
	"slices"

	cf "example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/compilation"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
)

// The limits of inlining. Sizes are of bytecode, unless they say otherwise.
const (
	trivialSize     = 12
	usualSize       = 35
	hotSize         = 200
	bigCodeSize     = 2500 // of machine code
	deepestLevel    = 9
	deepestForced   = 60
	nodeBudget      = 2500
	hotFrequency    = 0.2 // calls for each entry to the method being compiled
	fewCalls        = 50
	rareFrequency   = 0.005
	forcedNodeLimit = 20000
)

// TooRecursive is the reason for which a method is not inlined into itself again.
const TooRecursive = "recursive inlining is too deep"

// record lets the world decide, and logs what it says.
func (p *parser) record(d compilation.Decision) compilation.Decision {
	d.Depth, d.At = p.depth+1, p.location()
	if decided := p.world.Inline(d); !d.Required {
		d = decided
	}
	p.decisions = append(p.decisions, d)
	return d
}

func (p *parser) propose(m *meta.Method, args []*ir.Node) compilation.Decision {
	if problem := p.barrier(m, args); problem != "" {
		return compilation.Decision{Callee: m, Reason: problem, Required: true}
	}
	inline, reason := p.weigh(m)
	return compilation.Decision{Callee: m, Inline: inline, Reason: reason}
}

// barrier says why a call cannot be inlined, or returns "".
func (p *parser) barrier(m *meta.Method, args []*ir.Node) string {
	switch problem := p.obstacle(m); {
	case problem != "":
		return problem
	case m.DontInline:
		return "don't inline by annotation"
	case m.ChangesCurrentThread:
		return "method changes current thread"
	case p.depth >= deepestForced:
		return "MaxForceInlineLevel"
	case p.graph.Nodes > forcedNodeLimit:
		return "NodeCountInliningCutoff"
	case m.Class.State() < layout.Linked:
		return "method holder not linked"
	case !m.Hidden && !m.Class.Loader.IsPrivileged() && !p.signatureLoaded(m):
		return "unloaded signature classes"
	case !slices.EqualFunc(args, m.Kinds, func(arg *ir.Node, kind byte) bool { return arg.Kind == kindOf(kind) }):
		return "signatures mismatch"
	}
	return ""
}

func (p *parser) signatureLoaded(m *meta.Method) bool {
	loaded := func(descriptor string) bool {
		return !cf.IsReference(descriptor) || p.world.Visible(m.Class, cf.ClassNameOf(descriptor)) != nil
	}
	for parameter := range cf.ParameterTypes(m.Descriptor) {
		if !loaded(parameter) {
			return false
		}
	}
	return loaded(cf.ReturnType(m.Descriptor))
}

func (p *parser) weigh(m *meta.Method) (inline bool, reason string) {
	size, frequency, recursions := len(m.File.Code.Bytes), p.block.Frequency, 0
	for outer := p; outer != nil; outer = outer.parent {
		if outer.method == m {
			recursions++
		}
	}
	// The glue of method handles has the profile of its busiest user, and a method that never ran has none.
	seldom := len(p.profile) > 0 && !p.method.Hidden && p.profile.At(p.bci).Taken < fewCalls
	switch {
	case m.ForceInline && (recursions == 0 || m.Hidden):
		return true, "force inline by annotation"
	case recursions > 1:
		return false, TooRecursive
	case m.Name == cf.ConstructorName && m.Class.IsSubtypeOf(p.known.Throwable):
		return false, "exception method"
	case size <= trivialSize && p.level < 2*deepestLevel && frequency >= rareFrequency/100:
		return true, "accessor"
	case p.level >= deepestLevel:
		return false, "inlining too deep"
	case frequency < rareFrequency || seldom:
		return false, "low call site frequency"
	case p.graph.Nodes > nodeBudget:
		return false, "size > DesiredMethodLimit"
	case size > hotSize:
		return false, "hot method too big"
	case size > usualSize && frequency < hotFrequency:
		return false, "too big"
	case p.world.CodeSize(m) > bigCodeSize:
		return false, "already compiled into a big method"
	case frequency >= hotFrequency:
		return true, "inline (hot)"
	}
	return true, "inline"
}
