package interp

import (
	"slices"

	cf "example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/profile"
)

// usualSiteSpacing is how many instructions there are for each that has a profile.
const usualSiteSpacing = 4

// ProfileOf returns a snapshot of what a method's instructions have recorded.
func ProfileOf(m *meta.Method) (sites profile.Method) {
	code := m.Decoded.Load()
	if code == nil {
		return nil
	}
	sites = make(profile.Method, 0, len(*code)/usualSiteSpacing)
	for _, in := range *code {
		site := profile.Site{BCI: int(in.BCI)}
		switch op := in.Op; {
		case op == cf.OpTableswitch || op == cf.OpLookupswitch:
			for i := range in.C + 1 {
				site.Cases = append(site.Cases, caseAt(&in, i).count)
			}
		case op == opCallStatic || op == opCallDirect || op == opCallAppendix:
			site.Taken = uint32(in.Flags)
		case in.B|in.C == 0:
			continue
		case op < cf.OpcodeCount && cf.Opcode(op).IsBranch():
			site.Taken, site.NotTaken = in.B, in.C
		case countsCatches(op):
			site.Taken = in.B
		case profilesReceiver(op):
			site.Taken, site.Many = uint32(in.Flags), in.C == manyReceivers
			for _, k := range [...]address{address(in.B), address(in.C)} {
				if k > manyReceivers && k.Klass().LoaderData.Peer != nil { // else unloaded
					site.Receivers = append(site.Receivers, meta.ClassOfKlass(k.Klass()))
				}
			}
		default:
			continue
		}
		sites = append(sites, site)
	}
	return sites
}

// ForgetUnloaded removes dead classes from the profiles of a class's methods, before their addresses are used again.
func (Interpreter) ForgetUnloaded(c *meta.Class) {
	dead := func(k uint32) bool { return k > manyReceivers && address(k).Klass().LoaderData.Peer == nil }
	for _, m := range slices.Concat(c.Methods, c.Obsolete()) {
		code := m.Decoded.Load()
		for i := 0; code != nil && i < len(*code); i++ {
			in := &(*code)[i]
			if !profilesReceiver(in.Op) {
				continue
			}
			// A site that has outlived a class is likely to see its successors too.
			if dead(in.B) {
				in.B, in.C = 0, manyReceivers
			} else if dead(in.C) {
				in.C = manyReceivers
			}
		}
	}
}
