package classfile

// constantShapes gives each fixed-size entry its size and first version.
var constantShapes = [...]struct{ size, since uint16 }{
	TagInteger: {4, Java1}, TagFloat: {4, Java1}, TagLong: {8, Java1}, TagDouble: {8, Java1},
	TagClass: {2, Java1}, TagString: {2, Java1}, TagNameAndType: {4, Java1},
	TagFieldref: {4, Java1}, TagMethodref: {4, Java1}, TagInterfaceMethodref: {4, Java1},
	TagMethodHandle: {3, Java7}, TagMethodType: {2, Java7}, TagInvokeDynamic: {4, Java7},
	TagDynamic: {4, Java11}, TagModule: {2, Java9}, TagPackage: {2, Java9},
}

func (p *parser) parsePool() {
	pool, count := p.pool, p.count(1)
	if count == 0 {
		p.fail("Illegal constant pool size 0")
	}
	pool.tags, pool.offsets = make([]Tag, count), make([]uint32, count)
	for i := 1; i < count; i++ {
		tag := Tag(p.bytes(1)[0])
		pool.tags[i], pool.offsets[i] = tag, uint32(len(pool.data)-len(p.rest))
		switch {
		case tag == TagUTF8:
			p.bytes(int(p.u2()))
			continue
		case int(tag) >= len(constantShapes) || constantShapes[tag].size == 0:
			p.fail("Unknown constant tag %d", tag)
		case p.class.Major < constantShapes[tag].since:
			p.fail("Class file version does not support constant tag %d", tag)
		case tag == TagLong || tag == TagDouble:
			if i++; i == count {
				p.fail("Invalid constant pool entry %d", i-1)
			}
		case tag == TagModule || tag == TagPackage:
			p.moduleConstant = true // which error it earns depends on the class's flags
		}
		p.bytes(int(constantShapes[tag].size))
	}
	if p.moduleConstant {
		return
	}
	for i := range Index(count) {
		p.checkConstantLinks(i)
	}
	if !p.Trusted {
		for i := range Index(count) {
			p.checkConstantText(i)
		}
	}
}

// checkConstantLinks checks that an entry refers to entries of the right kinds.
func (p *parser) checkConstantLinks(i Index) {
	const what = "a constant"
	switch pool := p.pool; pool.tags[i] {
	case TagClass, TagString, TagMethodType:
		p.expect(pool.Operand(i), TagUTF8, what)
	case TagFieldref, TagMethodref, TagInterfaceMethodref:
		class, nameAndType := pool.Operands(i)
		p.expect(class, TagClass, what)
		p.expect(nameAndType, TagNameAndType, what)
	case TagNameAndType:
		name, descriptor := pool.Operands(i)
		p.expect(name, TagUTF8, what)
		p.expect(descriptor, TagUTF8, what)
	case TagDynamic, TagInvokeDynamic:
		bootstrap, nameAndType := pool.Operands(i)
		p.expect(nameAndType, TagNameAndType, what)
		p.bootstrapsNeeded = max(p.bootstrapsNeeded, int(bootstrap)+1)
	case TagMethodHandle:
		kind, ref := pool.MethodHandle(i)
		want := TagMethodref
		switch {
		case kind < RefGetField || kind > RefInvokeInterface:
			p.fail("Bad method handle kind at constant pool index %d", i)
		case kind <= RefPutStatic:
			want = TagFieldref
		case kind == RefInvokeInterface,
			(kind == RefInvokeStatic || kind == RefInvokeSpecial) && p.class.Major >= Java8 &&
				pool.Tag(ref) == TagInterfaceMethodref:
			want = TagInterfaceMethodref
		}
		p.expect(ref, want, "a method handle")
	}
}

// checkConstantText checks the encoding, names and descriptors of an entry.
func (p *parser) checkConstantText(i Index) {
	switch pool := p.pool; pool.tags[i] {
	case TagUTF8:
		if !validModifiedUTF8(pool.UTF8(i), p.class.Major < Java4) {
			p.fail("Illegal UTF8 string in constant pool")
		}
	case TagClass:
		if name := pool.ClassName(i); !p.grammar().className(name) {
			p.fail("Illegal class name \"%s\"", name)
		}
	case TagMethodType:
		p.checkMethodDescriptor("", pool.Text(i))
	case TagNameAndType:
		if name, descriptor := pool.NameAndType(i); hasParameterList(descriptor) {
			p.checkMethodName(name)
			p.checkMethodDescriptor(name, descriptor)
		} else {
			p.checkField(name, descriptor)
		}
	case TagFieldref, TagDynamic:
		if _, name, descriptor := pool.Ref(i); hasParameterList(descriptor) {
			p.fail("Field \"%s\" has illegal signature \"%s\"", name, descriptor)
		}
	case TagMethodref, TagInterfaceMethodref, TagInvokeDynamic:
		_, name, descriptor := pool.Ref(i)
		if !hasParameterList(descriptor) {
			p.fail("Method \"%s\" has illegal signature \"%s\"", name, descriptor)
		}
		if pool.tags[i] == TagMethodref && name != "" && name[0] == '<' {
			if name != ConstructorName {
				p.fail("Bad method name at constant pool index %d", i)
			}
			p.checkMethodDescriptor(name, descriptor)
			p.checkSpecialMethod(name, descriptor)
		}
	case TagMethodHandle:
		kind, ref := pool.MethodHandle(i)
		_, name, _ := pool.Ref(ref)
		if kind >= RefInvokeVirtual && (name == ConstructorName) != (kind == RefNewInvokeSpecial) {
			p.fail("Bad method name for the method handle at constant pool index %d", i)
		}
	}
}

func hasParameterList(descriptor string) bool { return descriptor != "" && descriptor[0] == '(' }
