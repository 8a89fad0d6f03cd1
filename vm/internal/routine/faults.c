// An access to a mapped file past its end raises SIGBUS. Compiled code survives that: the access
// does nothing, a check after it hands the frame to the interpreter, and there it is tried again.
#define _GNU_SOURCE
#include <signal.h>
#include <stddef.h>
#include <ucontext.h>

#include "routine.h"

static struct sigaction next_handler;
static uintptr_t code_start, code_end, faulted_offset;

// recovery is set while a routine touches memory outside the heap.
static __thread void **recovery;

static void abandon_routine(void) { __builtin_longjmp(recovery, 1); }

#define GUARDED(name)                                                    \
	ROUTINE(name, a, b, c, d, e);                                        \
	ROUTINE(guarded_##name, a, b, c, d, e) {                             \
		void *state[5];                                                  \
		if (__builtin_setjmp(state)) {                                   \
			recovery = NULL;                                             \
			return FAULTED;                                              \
		}                                                                \
		recovery = state;                                                \
		uint64_t result = jvm_routine_##name(a, b, c, d, e);             \
		recovery = NULL;                                                 \
		return result;                                                   \
	}

GUARDED(move)
GUARDED(mismatch)
GUARDED(fill)
GUARDED(crc32)
GUARDED(crc32c)
GUARDED(adler32)

// access_length decodes a load, a store or an atomic update, as the backend emits them (Intel SDM, volume 2, chapter 2).
static int access_length(const uint8_t *start) {
	const uint8_t *at = start;
	int immediate = 4;
	for (; *at == 0x66 || *at == 0xf0 || *at == 0xf2 || *at == 0xf3 || (*at & 0xf0) == 0x40; at++)
		if (*at == 0x66)
			immediate = 2;
	uint8_t opcode = *at++;
	if (opcode == 0x0f)
		at++;
	uint8_t mode = *at >> 6, base = *at++ & 7;
	if (base == 4)
		base = *at++ & 7;
	at += mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0;
	return at - start + (opcode == 0xc6 ? 1 : opcode == 0xc7 ? immediate : 0);
}

static void on_bus_error(int number, siginfo_t *info, void *context) {
	greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
	uintptr_t pc = registers[REG_RIP];
	if (info->si_code == BUS_ADRERR && recovery != NULL) {
		registers[REG_RIP] = (greg_t)abandon_routine;
	} else if (info->si_code == BUS_ADRERR && pc >= code_start && pc < code_end) {
		*(int32_t *)(registers[REG_R15] + faulted_offset) = 1;
		registers[REG_RIP] += access_length((uint8_t *)pc);
	} else {
		next_handler.sa_sigaction(number, info, context);
	}
}

void jvm_survive_bus_errors(uintptr_t start, uintptr_t end, uintptr_t offset) {
	code_start = start, code_end = end, faulted_offset = offset;
	struct sigaction action = {.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO | SA_ONSTACK};
	sigfillset(&action.sa_mask); // as Go's handler, which may be the next, expects
	sigaction(SIGBUS, &action, &next_handler);
}
