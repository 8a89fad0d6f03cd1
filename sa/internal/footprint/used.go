package footprint

import (
	"slices"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/code"
	"example.com/jvmsa/sa/runtime"
)

func (p *Process) sizeFlag(name string) int64 {
	size, err := p.Model.DB.SizeFlag(name)
	p.Gap("the flag "+name, err)
	return int64(size)
}

func (p *Process) heapUse() (used, limit int64) {
	spaces, err := p.Model.Heap.Spaces()
	p.Gap("the heap's spaces", err)
	for _, space := range spaces {
		used += int64(space.Used)
	}
	if limit = p.sizeFlag("MaxHeapSize"); limit == 0 {
		limit = int64(p.Model.Heap.Reserved().Size())
	}
	return used, limit
}

// codeUse is 0 for this project's own VM, which does not say.
func (p *Process) codeUse() int64 {
	if p.Model.IsOwnVM() {
		return 0
	}
	cache, err := code.Of(p.Model.DB)
	if err != nil {
		return 0 // the claims have the gap
	}
	used, err := cache.Used()
	p.Gap("the use of the code cache", err)
	return used
}

// metaspaceUse prefers the VM's running total, which only its symbol table leads to.
// The performance counter is as of the last collection, and before the first says nothing.
func (p *Process) metaspaceUse() int64 {
	if words := p.metaspaceWords(); words > 0 {
		return int64(words) * debugger.WordSize
	}
	counters, _ := runtime.Counters(p.Model.DB) // the VM may keep none
	i := slices.IndexFunc(counters, func(c runtime.Counter) bool { return c.Name == "sun.gc.metaspace.used" })
	if i < 0 || counters[i].Value == nil || p.Model.Heap.Collections == 0 {
		return 0
	}
	return *counters[i].Value
}

// metaspaceWords adds the two totals, of classes and of all else, wherever this VM keeps them.
func (p *Process) metaspaceWords() (words int) {
	// In a MetaspaceContext the total follows its name and two pointers (metaspaceContext.hpp).
	const usedInContext = 3
	memory := p.Model.Memory
	add := func(addr Address) {
		n, err := memory.Int(addr, debugger.WordSize)
		p.Gap("the use of metaspace", err)
		words += n
	}
	symbols, _ := p.Model.DB.Module().DataSymbols(p.Target, "_ZN") // then there are none
	for _, array := range []string{"_ZN12MetaspaceAux11_used_wordsE", "_ZN14MetaspaceUtils11_used_wordsE"} {
		if addr := symbols[array]; addr != 0 {
			add(addr)
			add(addr.Word(1))
			return words
		}
	}
	const counters, contexts = "_ZN9metaspace15RunningCounters", "_ZN9metaspace16MetaspaceContext"
	if class := symbols[counters+"19_used_class_counterE"]; class != 0 {
		add(class)
		add(symbols[counters+"22_used_nonclass_counterE"])
		return words
	}
	for _, variable := range []string{"20_class_space_contextE", "23_nonclass_space_contextE"} {
		// Each is checked by its name. There is none for classes unless their pointers are compressed.
		context, _ := memory.Pointer(symbols[contexts+variable])
		nameAt, _ := memory.Pointer(context)
		if name, _ := memory.CString(nameAt); strings.HasSuffix(name, "class-space") {
			add(context.Word(usedInContext))
		}
	}
	return words
}
