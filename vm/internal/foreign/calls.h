// The machine state of a call between Java and C, as the System V ABI for x86-64 has it.
#pragma once

// The offsets in struct call, for calls_amd64.S.
#define INTEGER(number) (8 * (number))
#define VECTOR(number) (128 + 8 * (number))
#define TARGET 192
#define STACK 200
#define STACK_WORDS 208
#define CALL_SIZE 256

#ifndef __ASSEMBLER__
#include <stdint.h>

// A call has the argument registers, and afterwards the result registers, by their numbers in instructions.
struct call {
	uint64_t integers[16];
	uint64_t vectors[8]; // the low halves
	uintptr_t target;    // the function, or the number of an upcall
	uintptr_t stack;     // the arguments that are in no register
	uint64_t stack_words;
	uint64_t error; // errno after a downcall
	uint64_t return_buffer[4];
};

_Static_assert(sizeof(struct call) == CALL_SIZE && __builtin_offsetof(struct call, stack_words) == STACK_WORDS, "the offsets are stale");

struct call foreign_downcall(struct call call, const uint64_t *stack);
void foreign_upcall_entry(void);
#endif
