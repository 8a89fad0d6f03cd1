#include <errno.h>

#include "_cgo_export.h"
#include "calls.h"

void foreign_load_and_call(struct call *);

struct call foreign_downcall(struct call call, const uint64_t *stack) {
	call.stack = (uintptr_t)stack;
	foreign_load_and_call(&call);
	call.error = errno;
	return call;
}

__attribute__((visibility("hidden"))) void foreign_enter_go(struct call *call) {
	int saved = errno;
	foreignUpcall((uintptr_t)call);
	errno = saved;
}
