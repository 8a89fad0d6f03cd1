package bytecode

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"strconv"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
)

// The tags of a class file's constants.
const (
	tagUtf8          = 1
	tagInteger       = 3
	tagFloat         = 4
	tagLong          = 5
	tagDouble        = 6
	tagClass         = 7
	tagString        = 8
	tagField         = 9
	tagMethod        = 10
	tagInterface     = 11
	tagNameAndType   = 12
	tagMethodHandle  = 15
	tagMethodType    = 16
	tagDynamic       = 17
	tagInvokeDynamic = 18
)

// vmTags has what the VM's own tags, for constants that are unresolved or failed to resolve, stand for.
var vmTags = map[byte]byte{100: tagClass, 103: tagClass, 104: tagMethodHandle, 105: tagMethodType, 106: tagDynamic}

// A constant is an entry as the class file had it. The slot after a long or a double has no tag.
type constant struct {
	tag           byte
	first, second int
	bits          uint64
	// bytes and text are a Utf8's.
	bytes []byte
	text  string
}

// A pool is a constant pool, as a class file has it.
type pool struct {
	u         *oops.Universe
	constants []constant
	// utf8 finds entries by their bytes.
	utf8 map[string]int
}

// Constants returns a class's pool as a class file has it: the count, and then the entries.
func Constants(u *oops.Universe, k *oops.Klass) (count int, entries []byte, err error) {
	vm, err := k.Constants()
	if err != nil {
		return 0, nil, err
	}
	p, err := readPool(u, vm)
	if err != nil {
		return 0, nil, err
	}
	return len(p.constants), p.encode()[2:], nil
}

func readPool(u *oops.Universe, vm *oops.ConstantPool) (*pool, error) {
	tags, err := vm.Tags()
	if err == nil && len(tags) < vm.Length {
		err = debugger.Errorf(debugger.Corrupt, "the constant pool at %v has too few tags", vm.Address)
	}
	if err != nil {
		return nil, err
	}
	p := &pool{u: u, constants: make([]constant, max(vm.Length, 1)), utf8: map[string]int{}}
	// The others name Utf8 entries, so those come first.
	for _, utf8 := range []bool{true, false} {
		for i := 1; i < vm.Length; i++ {
			if (tags[i] == tagUtf8) != utf8 || tags[i] == 0 {
				continue
			}
			word, err := vm.Entry(i)
			var c constant
			if err == nil {
				c, err = p.decode(tags[i], word)
			}
			if err != nil {
				return nil, err
			}
			if p.constants[i] = c; utf8 {
				p.utf8[string(c.bytes)] = i
			}
		}
	}
	return p, nil
}

func (p *pool) decode(tag byte, word debugger.Address) (constant, error) {
	c := constant{tag: cmp.Or(vmTags[tag], tag), first: int(uint16(word)), second: int(uint16(word >> 16)), bits: uint64(word)}
	var err error
	switch c.tag {
	case tagUtf8:
		if c.bytes, err = p.u.SymbolBytes(word); err == nil {
			c.text, err = p.u.Symbol(word)
		}
	case tagString:
		c.first, err = p.symbolIndex(word &^ 1)
	case tagClass:
		// The oldest VMs point to the name, with a tag, and once it is resolved to the class.
		switch {
		case p.u.DB.Has("ConstantPool::_resolved_klasses"), p.u.KeepsClassFiles():
			c.first = c.second
		case word&1 != 0:
			c.first, err = p.symbolIndex(word &^ 1)
		default:
			var k *oops.Klass
			if k, err = p.u.Klass(word); err == nil {
				c.first, err = p.symbolIndex(k.NameSymbol())
			}
		}
	case tagInteger, tagFloat, tagLong, tagDouble, tagField, tagMethod, tagInterface, tagNameAndType,
		tagMethodHandle, tagMethodType, tagDynamic, tagInvokeDynamic:
	default:
		err = debugger.Errorf(debugger.Corrupt, "a constant has the unknown tag %d", tag)
	}
	return c, err
}

func (p *pool) symbolIndex(symbol debugger.Address) (int, error) {
	if symbol == 0 {
		return p.text(""), nil
	}
	name, err := p.u.SymbolBytes(symbol)
	return p.text(string(name)), err
}

// text returns the index of a Utf8, which it adds if need be.
func (p *pool) text(s string) int {
	if p.utf8[s] == 0 {
		p.utf8[s], p.constants = len(p.constants), append(p.constants, constant{tag: tagUtf8, bytes: []byte(s), text: s})
	}
	return p.utf8[s]
}

// class returns the index of a Class, which it adds if need be.
func (p *pool) class(k *oops.Klass) (int, error) {
	name, err := p.symbolIndex(k.NameSymbol())
	for i, c := range p.constants {
		if c.tag == tagClass && string(p.at(c.first).bytes) == string(p.at(name).bytes) {
			return i, err
		}
	}
	p.constants = append(p.constants, constant{tag: tagClass, first: name})
	return len(p.constants) - 1, err
}

func (p *pool) at(index int) constant {
	if index < 0 || index >= len(p.constants) {
		return constant{}
	}
	return p.constants[index]
}

func (p *pool) encode() buffer {
	b := buffer{}.u2(len(p.constants))
	for i := 1; i < len(p.constants); i++ {
		c := p.constants[i]
		switch b = append(b, cmp.Or(c.tag, tagInteger)); c.tag {
		case tagUtf8:
			b = append(b.u2(len(c.bytes)), c.bytes...)
		case tagInteger, tagFloat, 0:
			// A redefinition may leave a slot empty, which a class file cannot have.
			b = b.u4(int(c.bits))
		case tagLong, tagDouble:
			b, i = binary.BigEndian.AppendUint64(b, c.bits), i+1
		case tagClass, tagString, tagMethodType:
			b = b.u2(c.first)
		case tagMethodHandle:
			b = append(b, byte(c.first)).u2(c.second)
		default:
			b = b.u2(c.first).u2(c.second)
		}
	}
	return b
}

// describe spells a constant out for a listing.
func (p *pool) describe(index int) string {
	text := func(index int) string { return p.at(index).text }
	member := func(index int) string { return text(p.at(index).first) + ":" + text(p.at(index).second) }
	c := p.at(index)
	if c.tag == tagMethodHandle {
		c = p.at(c.second)
	}
	switch c.tag {
	case tagInteger:
		return strconv.Itoa(int(int32(c.bits)))
	case tagFloat:
		return fmt.Sprint(math.Float32frombits(uint32(c.bits)), "f")
	case tagLong:
		return fmt.Sprint(int64(c.bits), "L")
	case tagDouble:
		return fmt.Sprint(math.Float64frombits(c.bits), "d")
	case tagString:
		return strconv.Quote(text(c.first))
	case tagClass, tagMethodType:
		return text(c.first)
	case tagField, tagMethod, tagInterface:
		return text(p.at(c.first).first) + "." + member(c.second)
	case tagDynamic, tagInvokeDynamic:
		return member(c.second)
	}
	return "?"
}
