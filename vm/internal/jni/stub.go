package jni

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// claimLibjvm loads an empty library named libjvm.so. The JDK's libraries then
// take their imports from this program, and HotSpot is never loaded.
func claimLibjvm() error {
	fd, err := unix.MemfdCreate("jvm-stub", unix.MFD_CLOEXEC)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	if _, err := unix.Write(fd, emptyLibjvm()); err != nil {
		return err
	}
	_, err = open(fmt.Sprintf("/proc/self/fd/%d", fd))
	return err
}

func emptyLibjvm() []byte {
	var f struct {
		Header   elf.Header64
		Segments [3]elf.Prog64
		Dynamic  [7]elf.Dyn64
		Symbols  [1]elf.Sym64
		Hash     [4]uint32
		Strings  [16]byte
	}
	f.Header = elf.Header64{
		Type: uint16(elf.ET_DYN), Machine: uint16(elf.EM_X86_64), Version: uint32(elf.EV_CURRENT),
		Phoff: uint64(unsafe.Offsetof(f.Segments)), Phentsize: uint16(unsafe.Sizeof(f.Segments[0])),
		Phnum: uint16(len(f.Segments)), Ehsize: uint16(unsafe.Sizeof(f.Header)),
	}
	copy(f.Header.Ident[:], append([]byte(elf.ELFMAG), byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)))
	segment := func(kind elf.ProgType, start, size uintptr) elf.Prog64 {
		return elf.Prog64{
			Type: uint32(kind), Flags: uint32(elf.PF_R | elf.PF_W), Align: uint64(unix.Getpagesize()),
			Off: uint64(start), Vaddr: uint64(start), Filesz: uint64(size), Memsz: uint64(size),
		}
	}
	f.Segments = [...]elf.Prog64{
		segment(elf.PT_LOAD, 0, unsafe.Sizeof(f)),
		segment(elf.PT_DYNAMIC, unsafe.Offsetof(f.Dynamic), unsafe.Sizeof(f.Dynamic)),
		segment(elf.PT_GNU_STACK, 0, 0),
	}
	entry := func(tag elf.DynTag, value uintptr) elf.Dyn64 { return elf.Dyn64{Tag: int64(tag), Val: uint64(value)} }
	f.Dynamic = [...]elf.Dyn64{
		entry(elf.DT_SONAME, 1), entry(elf.DT_HASH, unsafe.Offsetof(f.Hash)),
		entry(elf.DT_STRTAB, unsafe.Offsetof(f.Strings)), entry(elf.DT_STRSZ, unsafe.Sizeof(f.Strings)),
		entry(elf.DT_SYMTAB, unsafe.Offsetof(f.Symbols)), entry(elf.DT_SYMENT, unsafe.Sizeof(f.Symbols)),
		entry(elf.DT_NULL, 0),
	}
	f.Hash = [...]uint32{1, 1, 0, 0} // one empty bucket, and the null symbol
	copy(f.Strings[1:], "libjvm.so")
	var image bytes.Buffer
	_ = binary.Write(&image, binary.LittleEndian, &f) // a Buffer takes everything
	return image.Bytes()
}
