package frontend

import "example.com/jvmsa/vm/internal/jit/ir"

// A box from a cache or from the heap is one node, so that it can be left out if it is only unboxed.

func init() {
	for name, kind := range map[string]string{"Integer": "I", "Long": "J", "Short": "S", "Character": "C"} {
		class := "java/lang/" + name
		define(class, methods{"valueOf(" + kind + ")L" + class + ";": boxing(class + "$" + name + "Cache")})
	}
}

func boxing(holderName string) intrinsic {
	return func(p *parser, args []*ir.Node) (*ir.Node, bool) {
		class := p.replaced.Class
		holder := p.world.Visible(class, holderName)
		if holder == nil || !p.assumeInitialized(holder) {
			return nil, false
		}
		cache, field := p.loadField(p.object(holder.Mirror()), holder.Field("cache"), true), class.Field("value")
		if cache.Op != ir.Object {
			return nil, false
		}
		value, cached := p.narrow(args[0], field.Kind()), p.length(cache)
		index := value.Aux - int64(ir.LowestCached(field.Kind()))
		if value.Op == ir.Const && uint64(index) < uint64(cached.Aux) {
			return p.loadElement(cache, p.int(int32(index)), 'L'), true
		}
		box := p.allocation(ir.Box, class, value, cache, cached)
		box.Memory, box.Aux = field.Kind(), int64(field.Offset)
		return box, true
	}
}
