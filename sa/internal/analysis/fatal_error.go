package analysis

import (
	"fmt"
	"path/filepath"
	"strings"

	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/types"
)

// A fatalError is what the VM noted when it began an hs_err file. The zero value is none.
type fatalError struct {
	thread Address
	// message is empty for a signal.
	message string
}

// errorRecord has the fields of the VM's class VMError. Texts are pointers.
type errorRecord struct {
	id                            uint32
	thread, message, detail, file Address
	line, size                    int
}

// The VM's own errors have ids from here on, and those of signals are their numbers.
// The next three are for lack of native memory.
const internalError = 0xe0000000

func (s *Subject) fatalError() fatalError {
	// This project's own VM keeps only a text.
	if variable, err := s.model.DB.Module().Lookup("jvm_fatal_problem"); err == nil {
		text, _ := s.model.Memory.Pointer(variable)
		message, _ := s.model.Memory.CString(text) // it is null until then
		return fatalError{message: message}
	}
	r := s.errorRecord()
	if r.id < internalError {
		return fatalError{thread: r.thread}
	}
	var parts []string
	if r.id > internalError && r.id <= internalError+3 {
		parts = append(parts, fmt.Sprintf(look.RefusedMemory, r.size))
	}
	text := func(addr Address) string {
		text, _ := s.model.Memory.CString(addr) // each may be null
		return strings.TrimSpace(text)
	}
	for _, addr := range []Address{r.message, r.detail} {
		if part := text(addr); part != "" {
			parts = append(parts, part)
		}
	}
	message := strings.Join(parts, ": ")
	if file := text(r.file); file != "" {
		message += fmt.Sprintf(" (%s:%d)", filepath.Base(file), r.line)
	}
	return fatalError{r.thread, message}
}

func (s *Subject) errorRecord() errorRecord {
	field := func(width int, name string) int { n, _ := s.staticInt(width, "VMError", name); return n }
	if first := Address(field(8, "first_error")); first != 0 {
		return s.errorObject(first)
	}
	// Only the thread is exported, and not by every VM.
	exported, _ := types.Globals[struct {
		Thread Address `vm:"VMError::_thread"`
	}](s.model.DB)
	return errorRecord{
		id: uint32(field(4, "_id")), thread: exported.Thread, message: Address(field(8, "_message")),
		detail: s.static("VMError", "_detail_msg"),
		file:   Address(field(8, "_filename")), line: field(4, "_lineno"), size: field(8, "_size"),
	}
}

// errorObject is for the oldest VMs, which keep the fields in an object on the failing thread's stack.
func (s *Subject) errorObject(addr Address) errorRecord {
	const id, message, detail, thread, file, line, size = 0, 1, 2, 3, 7, 8, 12
	words, err := s.model.Memory.Pointers(addr, size+1)
	if s.gap("the VM's record of its fatal error", err); err != nil {
		return errorRecord{}
	}
	return errorRecord{
		id: uint32(words[id]), thread: words[thread], message: words[message], detail: words[detail],
		file: words[file], line: int(int32(words[line])), size: int(words[size]),
	}
}
