package classfile

import "strings"

func (p *parser) grammar() grammar { return grammar{identifiersOnly: p.class.Major < Java5} }

func (p *parser) checkField(name, descriptor string) {
	if !p.grammar().fieldName(name) {
		p.fail("Illegal field name \"%s\"", name)
	}
	if rest, ok := p.grammar().skipType(descriptor); !ok || rest != "" {
		p.fail("Field \"%s\" has illegal signature \"%s\"", name, descriptor)
	}
}

func (p *parser) checkMethodName(name string) {
	if !p.grammar().methodName(name) {
		p.fail("Illegal method name \"%s\"", name)
	}
}

func (p *parser) checkMethodDescriptor(name, descriptor string) {
	if !p.grammar().methodDescriptor(descriptor) {
		p.fail("Method \"%s\" has illegal signature \"%s\"", name, descriptor)
	}
}

// checkSpecialMethod checks the descriptor of a constructor or class initialiser.
func (p *parser) checkSpecialMethod(name, descriptor string) {
	if !strings.HasSuffix(descriptor, ")V") || name == InitializerName && p.class.Major >= Java7 && descriptor != "()V" {
		p.fail("Method \"%s\" has illegal signature \"%s\"", name, descriptor)
	}
}

func (p *parser) checkMethod(m *Method) {
	p.checkMethodName(m.Name)
	p.checkMethodDescriptor(m.Name, m.Descriptor)
	if m.Name[0] == '<' {
		p.checkSpecialMethod(m.Name, m.Descriptor)
	}
	if m.Name == ConstructorName && p.class.Flags.Has(Interface) {
		p.fail("Interface cannot have a method named <init>")
	}
	if m.Name != InitializerName && !validMethodFlags(m, p.class) {
		p.fail("Method %s has illegal modifiers %#x", m.Name, m.Flags)
	}
	slots := ParameterSlots(m.Descriptor)
	if !m.Flags.Has(Static) {
		slots++
	}
	if slots > maxParameterSlots {
		p.fail("Too many arguments in method signature")
	}
	if m.Code.Bytes != nil && slots > int(m.Code.MaxLocals) {
		p.fail("Arguments can't fit into locals")
	}
}

func (p *parser) checkDebugTables(c *Code, genericLocals LocalTable) {
	for i := range c.Lines.Len() {
		if bci, _ := c.Lines.At(i); int(bci) >= len(c.Bytes) {
			p.fail("Invalid pc in LineNumberTable")
		}
	}
	declared := make(map[Local]bool, c.Locals.Len())
	for i := range c.Locals.Len() {
		local := c.Locals.At(i)
		name := p.checkLocal(c, local)
		descriptor := p.pool.UTF8(local.Descriptor)
		p.checkField(name, descriptor)
		if int(local.Slot)+Slots(descriptor) > int(c.MaxLocals) {
			p.fail("Invalid index %d in LocalVariableTable", local.Slot)
		}
		local.Descriptor = 0
		if declared[local] && p.class.Major >= Java5 {
			p.fail("Duplicated LocalVariableTable entry '%s'", name)
		}
		declared[local] = true
	}
	for i := range genericLocals.Len() {
		local := genericLocals.At(i)
		name := p.checkLocal(c, local)
		local.Descriptor = 0
		if c.Locals != nil && !declared[local] {
			p.fail("LocalVariableTypeTable entry '%s' has no LocalVariableTable entry of its own", name)
		}
		delete(declared, local)
	}
}

func (p *parser) checkLocal(c *Code, local Local) (name string) {
	name = p.pool.UTF8(p.expect(local.Name, TagUTF8, "a local variable's name"))
	p.expect(local.Descriptor, TagUTF8, "a local variable's type")
	if int(local.Start) >= len(c.Bytes) || int(local.Start)+int(local.Length) > len(c.Bytes) ||
		local.Slot >= c.MaxLocals || !p.grammar().fieldName(name) {
		p.fail("Invalid entry for local variable '%s'", name)
	}
	return name
}

func (p *parser) checkDuplicates() {
	type key struct{ name, descriptor string }
	c := p.class
	seen := make(map[key]bool, len(c.Interfaces)+len(c.Fields)+len(c.Methods))
	add := func(kind string, k key) {
		if seen[k] {
			p.fail("Duplicate %s \"%s%s\"", kind, k.name, k.descriptor)
		}
		seen[k] = true
	}
	for _, i := range c.Interfaces {
		add("interface", key{name: p.pool.ClassName(i)})
	}
	for i := range c.Fields {
		add("field", key{c.Fields[i].Name, c.Fields[i].Descriptor})
	}
	for i := range c.Methods {
		add("method", key{c.Methods[i].Name, c.Methods[i].Descriptor})
	}
}
