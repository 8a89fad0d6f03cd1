package layout

import (
	"encoding/binary"

	"example.com/jvmsa/vm/internal/classfile"
)

// This file copies a class file into the encodings that debuggers know from HotSpot.

var (
	poolVtable   = VtableOf("ConstantPool")
	methodVtable = VtableOf("Method")
)

const unresolvedClassTag = 100

// NewConstantPool describes the pool of a class. The file must outlive the holder.
func NewConstantPool(arena *Arena, file *classfile.Class, holder *InstanceKlass) *ConstantPool {
	holder.File, holder.FileSize = AddressOf(&file.Bytes()[0]), int32(len(file.Bytes()))
	pool, count := &file.Pool, file.Pool.Len()
	tags := make([]uint8, count)
	symbolBytes := 0
	for i := range tags {
		tag := pool.Tag(classfile.Index(i))
		if tags[i] = uint8(tag); tag == classfile.TagUTF8 {
			symbolBytes += SymbolSize(pool.UTF8(classfile.Index(i)))
		} else if tag == classfile.TagClass {
			tags[i] = unresolvedClassTag
		}
	}
	size := SizeOf[ConstantPool]() + count*WordSize
	start := arena.Allocate(size + symbolBytes)
	described := At[ConstantPool](start)
	*described = ConstantPool{
		Metadata: Metadata{poolVtable}, Tags: NewArray(arena, tags), Holder: holder,
		Length: int32(count), Bootstraps: encodeBootstraps(arena, file.Bootstraps),
		Major: file.Major, Minor: file.Minor, SignatureIndex: uint16(file.Signature), SourceIndex: uint16(file.SourceFile),
	}
	entries, next := described.Entries(), start.Plus(size)
	for i, tag := range tags {
		if tag == uint8(classfile.TagUTF8) {
			text := pool.UTF8(classfile.Index(i))
			entries[i] = uint64(AddressOf(WriteSymbol(next, text)))
			next = next.Plus(SymbolSize(text))
		}
	}
	for i := range entries {
		entries[i] = encodeEntry(pool, classfile.Index(i), entries)
	}
	return described
}

func encodeEntry(pool *classfile.Pool, i classfile.Index, entries []uint64) uint64 {
	switch pool.Tag(i) {
	case classfile.TagNone, classfile.TagUTF8:
		return entries[i]
	case classfile.TagInteger, classfile.TagFloat:
		return uint64(uint32(pool.Int(i)))
	case classfile.TagLong, classfile.TagDouble:
		return uint64(pool.Long(i))
	case classfile.TagClass:
		return uint64(pool.Operand(i)) << 16
	case classfile.TagString:
		return entries[pool.Operand(i)]
	case classfile.TagMethodType:
		return uint64(pool.Operand(i))
	case classfile.TagMethodHandle:
		kind, ref := pool.MethodHandle(i)
		return uint64(ref)<<16 | uint64(kind)
	}
	low, high := pool.Operands(i)
	return uint64(high)<<16 | uint64(low)
}

// encodeBootstraps writes a 32-bit offset for each, then the specifiers themselves.
func encodeBootstraps(arena *Arena, bootstraps []classfile.Bootstrap) *Array[uint16] {
	if len(bootstraps) == 0 {
		return nil
	}
	units := make([]uint16, 2*len(bootstraps))
	for i, bootstrap := range bootstraps {
		units[2*i], units[2*i+1] = uint16(len(units)), uint16(len(units)>>16)
		units = append(units, uint16(bootstrap.Method), uint16(len(bootstrap.Arguments)))
		for _, argument := range bootstrap.Arguments {
			units = append(units, uint16(argument))
		}
	}
	return NewArray(arena, units)
}

// NewMethod describes a method. The caller fills in how to call it.
func NewMethod(arena *Arena, file *classfile.Method, pool *ConstantPool, number, parameterSlots int) *Method {
	code := &file.Code
	var scratch [2][256]byte
	lines := appendLineTable(scratch[0][:0], code.Lines)
	tables, flags := appendTables(scratch[1][:0], file)
	if len(lines) > 0 {
		flags |= HasLineTable
	}
	size := AlignUp(SizeOf[ConstMethod]()+len(code.Bytes)+len(lines)+len(tables), WordSize)
	start := arena.Allocate(SizeOf[Method]() + size)
	constant := start.Plus(SizeOf[Method]())
	*At[ConstMethod](constant) = ConstMethod{
		Constants: pool, Words: int32(size / WordSize), Flags: flags, CodeSize: uint16(len(code.Bytes)),
		NameIndex: uint16(file.NameIndex), SignatureIndex: uint16(file.DescriptorIndex), Number: uint16(number),
		MaxStack: code.MaxStack, MaxLocals: max(code.MaxLocals, uint16(parameterSlots)), ParameterSlots: uint16(parameterSlots),
	}
	body := constant.Bytes(size)[SizeOf[ConstMethod]():]
	copy(body[copy(body, code.Bytes):], lines)
	copy(body[len(body)-len(tables):], tables)

	method := start.Method()
	method.Vtable, method.Const, method.Access.Flags = methodVtable, At[ConstMethod](constant), uint16(file.Flags)
	method.Holder = AddressOf(pool.Holder)
	return method
}

// appendTables writes each table with its length after it, since they are read backwards.
func appendTables(out []byte, file *classfile.Method) (tables []byte, flags uint32) {
	put := func(units ...uint16) {
		for _, unit := range units {
			out = binary.LittleEndian.AppendUint16(out, unit)
		}
	}
	end := func(count int, flag uint32) {
		if count > 0 {
			put(uint16(count))
			flags |= flag
		}
	}
	for i := range file.Code.Locals.Len() {
		local := file.Code.Locals.At(i)
		put(local.Start, local.Length, uint16(local.Name), uint16(local.Descriptor), 0, local.Slot)
	}
	end(file.Code.Locals.Len(), HasLocalTable)
	for _, handler := range file.Code.Handlers {
		put(handler.Start, handler.End, handler.Target, uint16(handler.CatchType))
	}
	end(len(file.Code.Handlers), HasExceptionTable)
	for _, exception := range file.Exceptions {
		put(uint16(exception))
	}
	end(len(file.Exceptions), HasCheckedExceptions)
	return out, flags
}

// appendLineTable writes steps from the previous entry: small ones in a byte, others after an escape.
func appendLineTable(out []byte, table classfile.LineTable) []byte {
	const escape, end = 0xff, 0
	if table.Len() == 0 {
		return out
	}
	var lastBCI, lastLine int32
	for i := range table.Len() {
		bci, line := table.At(i)
		bciStep, lineStep := int32(bci)-lastBCI, int32(line)-lastLine
		lastBCI, lastLine = int32(bci), int32(line)
		if packed := byte(bciStep<<3 | lineStep); bciStep&^31 == 0 && lineStep&^7 == 0 && packed != escape && packed != end {
			out = append(out, packed)
		} else {
			out = AppendUnsigned5(append(out, escape), zigzag(bciStep), zigzag(lineStep))
		}
	}
	return append(out, end)
}

func zigzag(n int32) uint32 { return uint32(n<<1 ^ n>>31) }

// AppendUnsigned5 writes numbers in one to five bytes each, none of them 0.
func AppendUnsigned5(out []byte, values ...uint32) []byte {
	const lowCodes, highBits, longest = 191, 6, 5
	for _, value := range values {
		for length := 1; value >= lowCodes && length < longest; length++ {
			value -= lowCodes
			out = append(out, byte(1+lowCodes+value&(1<<highBits-1)))
			value >>= highBits
		}
		out = append(out, byte(1+value))
	}
	return out
}
