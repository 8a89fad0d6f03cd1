package arch

import "encoding/binary"

// maxWords has room for the registers of each architecture.
const maxWords = 37

// usualSignature covers the bits that no address of a program has, unless it asks for more than 48.
const usualSignature = 0xffff << 48

// Registers are one thread's, in the order that the kernel has them.
type Registers struct {
	arch  *Arch
	words [maxWords]Address
}

// At returns registers of which only those that describe a frame are known.
func (a *Arch) At(pc, sp, fp Address) *Registers {
	r := &Registers{arch: a}
	r.MoveTo(pc, sp, fp)
	return r
}

// FromStatus decodes the kernel's elf_gregset_t.
func (a *Arch) FromStatus(data []byte) *Registers {
	r := &Registers{arch: a}
	r.SetNote(Note{Words: a.StatusWords}, data)
	return r
}

// Status is the inverse of FromStatus.
func (r *Registers) Status() []byte { return r.Note(Note{Words: r.arch.StatusWords}) }

// Note encodes a set of registers.
func (r *Registers) Note(n Note) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, r.words[n.At:n.At+n.Words]) // words have a fixed size
	return data
}

// SetNote decodes as much of a set of registers as there is.
func (r *Registers) SetNote(n Note, data []byte) {
	for i := range min(n.Words, len(data)/WordSize) {
		r.words[n.At+i] = binary.LittleEndian.Uint64(data[i*WordSize:])
	}
}

// Arch returns their architecture.
func (r *Registers) Arch() *Arch { return r.arch }

// Get returns a register, or 0 for None.
func (r *Registers) Get(index int) Address {
	if index == None {
		return 0
	}
	return r.words[index]
}

// Set changes a register in this copy.
func (r *Registers) Set(index int, value Address) { r.words[index] = value }

// PC is the address of the next instruction.
func (r *Registers) PC() Address { return r.words[r.arch.PC] }

// SP is the stack pointer.
func (r *Registers) SP() Address { return r.words[r.arch.SP] }

// FP is the frame pointer, in code that keeps one.
func (r *Registers) FP() Address { return r.words[r.arch.FP] }

// MoveTo changes the three registers that describe a frame.
func (r *Registers) MoveTo(pc, sp, fp Address) {
	r.words[r.arch.PC] = pc
	r.words[r.arch.SP] = sp
	r.words[r.arch.FP] = fp
}

// Unsigned removes the signature from a return address, by the kernel's own mask if that is known.
func (r *Registers) Unsigned(pc Address) Address {
	return r.arch.Unsigned(pc) &^ r.Get(r.arch.SignatureMask)
}

// Unsigned removes the signature from a return address.
func (a *Arch) Unsigned(pc Address) Address {
	if a.SignatureMask == None {
		return pc
	}
	return pc &^ usualSignature
}
