package sa

import (
	"fmt"
	"slices"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
	"example.com/jvmsa/sa/types"
)

// inMetadata goes by links that lead back to the address, since neither a
// stripped VM nor the class data archive has vtables that can be named.
func (l *locator) inMetadata(addr Address) *Place {
	if k := l.loadedClass(addr); k != nil {
		return classPlace(k)
	}
	if method, err := l.model.Method(addr); err == nil {
		// After a redefinition its class lists another, but its code is still in a frame.
		if siblings, _ := method.Holder.Methods(); slices.Contains(siblings, method) || l.sameVtable(addr, siblings) {
			return metadataPlace("Method", addr, method.String()+method.Descriptor)
		}
	}
	if pool, err := types.Read[oops.ConstantPool](l.db, addr); err == nil {
		if k := l.loadedClass(pool.Holder); k != nil {
			if own, err := k.Constants(); err == nil && own.Address == addr {
				return metadataPlace("ConstantPool", addr, k.Name)
			}
		}
	}
	if name, _ := l.db.DynamicType(addr); name != "" { // what cannot be read has no type
		return &Place{Kind: InMetadata, Start: addr, Type: name, Summary: "C++ object of type " + name}
	}
	if l.thorough {
		return l.searchClasses(addr)
	}
	return nil
}

func metadataPlace(vmType string, start Address, name string) *Place {
	return &Place{Kind: InMetadata, Start: start, Type: vmType, Name: name, Summary: vmType + " of " + name}
}

func classPlace(k *oops.Klass) *Place {
	switch k.Element {
	case 0:
		return metadataPlace("InstanceKlass", k.Address, k.Name)
	case oops.Reference:
		return metadataPlace("ObjArrayKlass", k.Address, k.Name)
	}
	return metadataPlace("TypeArrayKlass", k.Address, k.Name)
}

// loadedClass returns nil unless the class and its mirror agree.
func (l *locator) loadedClass(addr Address) *oops.Klass {
	k, err := l.model.Klass(addr)
	if err != nil {
		return nil
	}
	mirror, _ := k.Mirror() // a null one mirrors nothing
	if mirrored, _ := mirror.Mirrored(); mirrored != k {
		return nil
	}
	return k
}

func (l *locator) sameVtable(addr Address, methods []*oops.Method) bool {
	vtable, err := l.db.Memory().Pointer(addr)
	return err == nil && slices.ContainsFunc(methods, func(m *oops.Method) bool {
		other, err := l.db.Memory().Pointer(m.Address)
		return err == nil && other == vtable
	})
}

// searchClasses looks for a name or bytecodes in every loaded class.
func (l *locator) searchClasses(addr Address) *Place {
	classes, err := l.model.Loaded()
	l.gap("some classes", err)
	for _, k := range classes {
		raw, _ := types.Read[struct { // a class that cannot be read has no match
			Name Address `vm:"Klass::_name"`
		}](l.db, k.Address)
		if raw.Name == addr {
			return l.symbolPlace(addr)
		}
		if k.IsArray() {
			continue
		}
		methods, _ := k.Methods() // likewise
		for _, method := range methods {
			if place := l.inMethod(method, addr); place != nil {
				return place
			}
		}
	}
	return nil
}

func (l *locator) inMethod(method *oops.Method, addr Address) *Place {
	start := method.Code.Start.Plus(-method.HeaderSize)
	if (debugger.Range{Start: start, End: start.Word(method.Words)}).Contains(addr) {
		place := metadataPlace("ConstMethod", start, method.String()+method.Descriptor)
		frame := runtime.Frame{Kind: runtime.Interpreted, BCI: int(addr - method.Code.Start)}
		if method.Code.Contains(addr) && l.nameFrame(&frame, method.Address) == nil {
			place.Summary, place.Frames = fmt.Sprintf("bytecode %d of %s", frame.BCI, place.Name), []Frame{{Frame: frame}}
		}
		return place
	}
	for _, index := range []int{method.NameIndex, method.DescriptorIndex} {
		if symbol, err := method.Pool.Entry(index); err == nil && symbol == addr {
			return l.symbolPlace(addr)
		}
	}
	return nil
}

func (l *locator) symbolPlace(addr Address) *Place {
	text, err := l.model.Symbol(addr)
	l.gap("the name at "+addr.String(), err)
	return &Place{Kind: InMetadata, Start: addr, Type: "Symbol", Name: text, Summary: fmt.Sprintf("Symbol %q", text)}
}
