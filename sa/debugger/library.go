package debugger

import (
	"cmp"
	"debug/dwarf"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// maxDebugInfo leaves out libjvm's own, which takes many seconds to unpack.
const maxDebugInfo = 32 << 20

// A library is a module with all that names and unwinds its code. Only names need its files.
type library struct {
	*Module
	index   unwindIndex
	files   []*elfFile
	symbols []symbolTable
	debug   *dwarf.Data
}

func openLibrary(target Target, module *Module, withSource bool) *library {
	l := &library{Module: module, index: readUnwindIndex(module)}
	if file, err := module.openFile(target); err == nil {
		l.files = []*elfFile{file}
		if debug := module.openDebugFile(target, file); debug != nil {
			l.files = append(l.files, debug)
		}
	}
	// An exported name is the one that people know.
	l.symbols = []symbolTable{module.dynamicSymbols()}
	for _, file := range l.files {
		l.symbols = append(l.symbols, file.symbols())
		if info := file.Section(".debug_info"); withSource && l.debug == nil && info != nil && info.Size <= maxDebugInfo {
			l.debug, _ = file.DWARF() // lines only adorn the frames
		}
	}
	return l
}

func (l *library) close() {
	if l != nil {
		for _, file := range l.files {
			file.close()
		}
	}
}

// callsAt names an instruction: the inlined calls that it is in, innermost first, and then its function.
func (l *library) callsAt(pc Address) []NativeFrame {
	inFile := pc - l.Bias
	function := NativeFrame{PC: pc, Library: cmp.Or(l.Mapping.File(), "[vdso]"), Offset: int(inFile)}
	for _, table := range l.symbols {
		if name, start := table.covering(inFile); name != "" {
			name, _, _ = strings.Cut(name, "@")
			function.Symbol, function.Offset = demangle.Filter(name), int(inFile-start)
			break
		}
	}
	if l.debug == nil {
		return []NativeFrame{function}
	}
	return addSource(l.debug, uint64(inFile), function)
}

// addSource adds what the debug information says to a function's frame.
func addSource(debug *dwarf.Data, pc uint64, function NativeFrame) []NativeFrame {
	calls := []NativeFrame{function}
	entries := debug.Reader()
	unit, err := entries.SeekPC(pc)
	if err != nil {
		return calls
	}
	lines, _ := debug.LineReader(unit) // nil for a unit without lines too
	var line dwarf.LineEntry
	if lines == nil || !seekLine(lines, pc, &line) {
		return calls
	}
	place := func(file *dwarf.LineFile, number int) {
		if file != nil {
			calls[len(calls)-1].File, calls[len(calls)-1].Line = filepath.Base(file.Name), number
		}
	}
	for entry, _ := entries.Next(); entry != nil && entry.Tag != dwarf.TagCompileUnit; entry, _ = entries.Next() {
		if entry.Tag != dwarf.TagInlinedSubroutine {
			continue
		}
		ranges, _ := debug.Ranges(entry) // then it covers nothing
		if !slices.ContainsFunc(ranges, func(r [2]uint64) bool { return r[0] <= pc && pc < r[1] }) {
			entries.SkipChildren()
			continue
		}
		file, number := attribute[int64](entry, dwarf.AttrCallFile), attribute[int64](entry, dwarf.AttrCallLine)
		if files := lines.Files(); file >= 0 && int(file) < len(files) {
			place(files[file], int(number))
		}
		calls = append(calls, NativeFrame{
			PC: function.PC, Library: function.Library, Symbol: sourceName(debug, entry), Inlined: true,
		})
	}
	place(line.File, line.Line)
	slices.Reverse(calls)
	return calls
}

// seekLine does without LineReader.SeekPC, which takes a unit's sequences to be in ascending order.
func seekLine(lines *dwarf.LineReader, pc uint64, found *dwarf.LineEntry) bool {
	found.EndSequence = true
	for next := new(dwarf.LineEntry); lines.Next(next) == nil; *found = *next {
		if !found.EndSequence && found.Address <= pc && pc < next.Address {
			return true
		}
	}
	return false
}

// sourceName follows an inlined call to the declaration that has its name.
func sourceName(debug *dwarf.Data, entry *dwarf.Entry) string {
	const maxLinks = 4
	entries := debug.Reader()
	for links := 0; entry != nil && links < maxLinks; links++ {
		name := cmp.Or(attribute[string](entry, dwarf.AttrLinkageName), attribute[string](entry, dwarf.AttrName))
		if name != "" {
			return demangle.Filter(name)
		}
		origin := cmp.Or(attribute[dwarf.Offset](entry, dwarf.AttrAbstractOrigin),
			attribute[dwarf.Offset](entry, dwarf.AttrSpecification))
		if origin == 0 {
			break
		}
		entries.Seek(origin)
		entry, _ = entries.Next() // then it has no name
	}
	return "??"
}

// attribute returns zero for one that the entry lacks.
func attribute[T any](entry *dwarf.Entry, name dwarf.Attr) T {
	value, _ := entry.Val(name).(T)
	return value
}
