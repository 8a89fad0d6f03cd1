package classfile

import "slices"

// An attribute is a name and a body that is yet to be read.
type attribute struct {
	name string
	body []byte
}

// parseAttributes reads a table of attributes. It calls parse for each, with the
// input narrowed to the body. parse says whether the attribute is of a kind that
// may occur once only; it must read all of the body or none of it.
func (p *parser) parseAttributes(parse func(attribute) (single bool)) {
	seen := make([]string, 0, 16)
	for range p.u2() {
		name := p.pool.UTF8(p.index(TagUTF8, "an attribute name"))
		body := p.bytes(int(p.u4()))
		after := p.rest
		p.rest = body
		if parse(attribute{name, body}) {
			if slices.Contains(seen, name) {
				p.fail("Multiple %s attributes", name)
			}
			seen = append(seen, name)
		}
		if len(p.rest) != 0 && len(p.rest) != len(body) {
			p.fail("Wrong %s attribute length %d", name, len(body))
		}
		p.rest = after
	}
}

// parseMetadata handles the attributes that any declaration can have.
func (p *parser) parseMetadata(a attribute, m *Metadata) (single bool) {
	if p.class.Major < Java5 {
		return false
	}
	switch a.name {
	case "Signature":
		m.Signature = p.index(TagUTF8, "a generic signature")
	case "RuntimeVisibleAnnotations":
		m.Annotations = a.body
	case "RuntimeVisibleTypeAnnotations":
		m.TypeAnnotations = a.body
	case "RuntimeInvisibleAnnotations", "RuntimeInvisibleTypeAnnotations":
	default:
		return false
	}
	return true
}

// parseDeclarationAttribute handles the attributes common to classes and members.
func (p *parser) parseDeclarationAttribute(a attribute, flags *Flags, m *Metadata) (single bool) {
	if a.name != "Synthetic" && a.name != "Deprecated" {
		return p.parseMetadata(a, m)
	}
	if len(a.body) != 0 {
		p.fail("Wrong %s attribute length %d", a.name, len(a.body))
	}
	if a.name == "Synthetic" {
		*flags |= Synthetic
	}
	return false
}

func (p *parser) parseClassAttributes() {
	c := p.class
	p.parseAttributes(func(a attribute) bool {
		switch {
		case a.name == "SourceFile":
			c.SourceFile = p.index(TagUTF8, "the source file")
		case a.name == "SourceDebugExtension":
			c.SourceDebugExtension = a.body
		case a.name == "InnerClasses":
			p.parseInnerClasses()
		case a.name == "EnclosingMethod" && c.Major >= Java5:
			c.EnclosingClass = p.index(TagClass, "the enclosing class")
			c.EnclosingMethod = p.optionalIndex(TagNameAndType, "the enclosing method")
		case a.name == "BootstrapMethods" && c.Major >= Java7:
			p.parseBootstraps()
		case a.name == "NestHost" && c.Major >= Java11:
			c.NestHost = p.index(TagClass, "the nest host")
		case a.name == "NestMembers" && c.Major >= Java11:
			c.NestMembers = p.classList("a nest member")
		case a.name == "Record" && c.Major >= Java16:
			p.parseRecord()
		case a.name == "PermittedSubclasses" && c.Major >= Java17:
			c.PermittedSubclasses = p.classList("a permitted subclass")
		default:
			return p.parseDeclarationAttribute(a, &c.Flags, &c.Metadata)
		}
		return true
	})
	switch {
	case c.NestHost != 0 && c.NestMembers != nil:
		p.fail("Conflicting NestHost and NestMembers attributes")
	case c.PermittedSubclasses != nil && c.Flags.Has(Final):
		p.fail("PermittedSubclasses attribute of a final class")
	case len(c.Bootstraps) < p.bootstrapsNeeded:
		p.fail("Missing bootstrap method %d", p.bootstrapsNeeded-1)
	}
}

func (p *parser) parseInnerClasses() {
	list := make([]InnerClass, p.count(8))
	for i := range list {
		entry := &list[i]
		entry.Inner = p.index(TagClass, "an inner class")
		entry.Outer = p.optionalIndex(TagClass, "an outer class")
		entry.Name = p.optionalIndex(TagUTF8, "an inner class's name")
		if entry.Outer != 0 && isArrayName(p.pool.ClassName(entry.Outer)) {
			p.fail("Outer class is an array class")
		}
		if entry.Inner == entry.Outer {
			p.fail("Class is both outer and inner class")
		}
		entry.Flags = p.classFlags(innerFlags)
	}
	if p.class.Major < Java5 {
		p.bytes(len(p.rest)) // old compilers got the length wrong
	}
	if p.Trusted || p.checkInnerClasses(list) {
		p.class.InnerClasses = list
	}
}

// checkInnerClasses reports whether the table is usable. One in which a class
// encloses itself is dropped, since reflection would follow it for ever.
func (p *parser) checkInnerClasses(list []InnerClass) bool {
	entries := make(map[InnerClass]bool, len(list))
	outer := make(map[string]string, len(list))
	for _, entry := range list {
		if entries[entry] && p.class.Major >= Java5 {
			p.fail("Duplicate entry in InnerClasses attribute")
		}
		entries[entry] = true
		if inner := p.pool.ClassName(entry.Inner); entry.Outer != 0 && outer[inner] == "" {
			outer[inner] = p.pool.ClassName(entry.Outer)
		}
	}
	for name := range outer {
		for depth := 0; name != ""; name, depth = outer[name], depth+1 {
			if depth > len(outer) {
				return false
			}
		}
	}
	return true
}

func (p *parser) parseBootstraps() {
	list := make([]Bootstrap, p.count(4))
	for i := range list {
		list[i].Method = p.index(TagMethodHandle, "a bootstrap method")
		list[i].Arguments = make([]Index, p.count(2))
		for j := range list[i].Arguments {
			argument := Index(p.u2())
			if !p.pool.Tag(argument).Loadable() {
				p.fail("Invalid constant pool index %d for a bootstrap argument", argument)
			}
			list[i].Arguments[j] = argument
		}
	}
	p.class.Bootstraps = list
}

func (p *parser) parseRecord() {
	list := make([]RecordComponent, p.count(6))
	for i := range list {
		component := &list[i]
		component.Name = p.index(TagUTF8, "a record component's name")
		component.Descriptor = p.index(TagUTF8, "a record component's descriptor")
		if !p.Trusted {
			p.checkField(p.pool.UTF8(component.Name), p.pool.UTF8(component.Descriptor))
		}
		p.parseAttributes(func(a attribute) bool { return p.parseMetadata(a, &component.Metadata) })
	}
	p.class.Record = list
}
