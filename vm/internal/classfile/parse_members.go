package classfile

const (
	maxCodeLength     = 65535
	maxParameterSlots = 255
)

func (p *parser) parseMember(m *Member, known Flags) {
	m.Flags = Flags(p.u2()) & known
	m.NameIndex = p.index(TagUTF8, "a member's name")
	m.DescriptorIndex = p.index(TagUTF8, "a member's descriptor")
	m.Name, m.Descriptor = p.pool.UTF8(m.NameIndex), p.pool.UTF8(m.DescriptorIndex)
}

var constantValueTags = map[string]Tag{
	"Z": TagInteger, "B": TagInteger, "C": TagInteger, "S": TagInteger, "I": TagInteger,
	"J": TagLong, "F": TagFloat, "D": TagDouble, "Ljava/lang/String;": TagString,
}

func (p *parser) parseField(f *Field) {
	p.parseMember(&f.Member, fieldFlags)
	if !p.Trusted {
		if !validFieldFlags(f.Flags, p.class) {
			p.fail("Illegal field modifiers %#x", f.Flags)
		}
		p.checkField(f.Name, f.Descriptor)
	}
	p.parseAttributes(func(a attribute) bool {
		if a.name != "ConstantValue" || !f.Flags.Has(Static) {
			return p.parseDeclarationAttribute(a, &f.Flags, &f.Metadata)
		}
		tag, ok := constantValueTags[f.Descriptor]
		if !ok {
			p.fail("Field %s cannot have an initial value", f.Name)
		}
		f.ConstantValue = p.index(tag, "a field's initial value")
		return true
	})
}

func (p *parser) parseMethod(m *Method) {
	p.parseMember(&m.Member, methodFlags)
	if m.Name == InitializerName {
		if p.class.Major >= Java7 && !m.Flags.Has(Static) {
			p.fail("Method <clinit> is not static")
		}
		m.Flags = Static
	}
	p.parseAttributes(func(a attribute) bool { return p.parseMethodAttribute(a, m) })
	switch bodiless := m.Flags.Has(Abstract | Native); {
	case bodiless && m.Code.Bytes != nil:
		p.fail("Code attribute in native or abstract method %s", m.Name)
	case !bodiless && m.Code.Bytes == nil:
		p.fail("Absent Code attribute in method %s, which is not native or abstract,", m.Name)
	}
	if !p.Trusted {
		p.checkMethod(m)
	}
}

func (p *parser) parseMethodAttribute(a attribute, m *Method) (single bool) {
	annotated := p.class.Major >= Java5
	switch {
	case a.name == "Code":
		p.parseCode(&m.Code)
	case a.name == "Exceptions":
		m.Exceptions = p.classList("a thrown exception")
		return false
	case a.name == "MethodParameters":
		m.Parameters = make([]Parameter, p.bytes(1)[0])
		for i := range m.Parameters {
			m.Parameters[i] = Parameter{Index(p.u2()), Flags(p.u2())}
		}
	case a.name == "RuntimeVisibleParameterAnnotations" && annotated:
		m.ParameterAnnotations = a.body
	case a.name == "RuntimeInvisibleParameterAnnotations" && annotated:
	case a.name == "AnnotationDefault" && annotated:
		m.AnnotationDefault = a.body
	default:
		return p.parseDeclarationAttribute(a, &m.Flags, &m.Metadata)
	}
	return true
}

func (p *parser) parseCode(c *Code) {
	c.MaxStack, c.MaxLocals = p.u2(), p.u2()
	length := int(p.u4())
	if length == 0 || length > maxCodeLength {
		p.fail("Invalid method Code length %d", length)
	}
	c.Bytes = p.bytes(length)
	c.Handlers = make([]Handler, p.count(8))
	for i := range c.Handlers {
		h := Handler{p.u2(), p.u2(), p.u2(), p.optionalIndex(TagClass, "a catch type")}
		if h.Start >= h.End || int(h.End) > length || int(h.Target) >= length {
			p.fail("Illegal exception table range or handler")
		}
		c.Handlers[i] = h
	}
	var genericLocals LocalTable
	p.parseAttributes(func(a attribute) bool {
		switch {
		case a.name == "LineNumberTable":
			c.Lines = p.appendTable(c.Lines, lineEntrySize)
		case a.name == "LocalVariableTable":
			c.Locals = p.appendTable(c.Locals, localEntrySize)
		case a.name == "LocalVariableTypeTable" && p.class.Major >= Java5:
			genericLocals = p.appendTable(genericLocals, localEntrySize)
		case a.name == "StackMapTable" && p.class.Major >= Java6:
			c.StackMap = a.body
			return true
		}
		return false
	})
	if !p.Trusted {
		p.checkDebugTables(c, genericLocals)
	}
	if p.class.Major < Java7 {
		inlineSubroutines(c)
	}
}

// appendTable reads a table of which a method may have several. The first is not copied.
func (p *parser) appendTable(table []byte, entrySize int) []byte {
	entries := p.bytes(int(p.u2()) * entrySize)
	if table == nil {
		return entries
	}
	return append(table, entries...)
}
