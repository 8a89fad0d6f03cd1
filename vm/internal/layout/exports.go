package layout

/*
#cgo LDFLAGS: -rdynamic -ldl
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>

void jvm_publish_tables(uintptr_t structs, uintptr_t types, uintptr_t ints, uintptr_t longs);

static uintptr_t find_symbol(uintptr_t name) { return (uintptr_t)dlsym(RTLD_DEFAULT, (const char *)name); }
*/
import "C"

import "fmt"

// VtableOf returns the first word of every object of a type that exports.c lists.
func VtableOf(typeName string) Address {
	symbol := C.find_symbol(C.uintptr_t(NewCString(fmt.Sprintf("_ZTV%d%s", len(typeName), typeName))))
	if symbol == 0 {
		panic("no vtable is exported for " + typeName)
	}
	return Address(symbol) + 2*WordSize
}

// Publish makes the type database visible to debuggers.
func Publish() {
	db := describe()
	C.jvm_publish_tables(table(db.fields), table(db.types), table(db.ints), table(db.longs))
}

func table[Entry any](entries []Entry) C.uintptr_t {
	return C.uintptr_t(NewSlice(append(entries, *new(Entry))))
}
