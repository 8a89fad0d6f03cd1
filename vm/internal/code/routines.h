#pragma once

#include <stdint.h>

// Routines are loops of the class library that C does faster. Compiled code has
// checked the ranges, which are an object and an offset in bytes. Each argument is
// a whole register; an int has a zero upper half, and a double comes as its bits.
#define ROUTINE(name, a, b, c, d, e) uint64_t jvm_routine_##name(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e)

ROUTINE(move, a, b, c, d, e);
ROUTINE(mismatch, a, b, c, d, e);
ROUTINE(equal, a, b, c, d, e);
ROUTINE(find_byte, a, b, c, d, e);
ROUTINE(count_positive, a, b, c, d, e);
ROUTINE(hash_latin1, a, b, c, d, e);
ROUTINE(inflate, a, b, c, d, e);
ROUTINE(compress, a, b, c, d, e);
ROUTINE(remainder, a, b, c, d, e);
ROUTINE(fma, a, b, c, d, e);
ROUTINE(time, a, b, c, d, e);

// These may touch a mapped file, and return FAULTED if it has been truncated; see faults.c.
enum { FAULTED = -2 };
ROUTINE(guarded_move, a, b, c, d, e);
ROUTINE(guarded_mismatch, a, b, c, d, e);

void jvm_survive_bus_errors(uintptr_t code_start, uintptr_t code_end, uintptr_t faulted_offset);
