#pragma once

#include <stdint.h>

// Each argument is a whole register: an int has a zero upper half, and a double comes as its bits.
// A range is an object and an offset in bytes, and compiled code has checked it.
#define ROUTINE(name, a, b, c, d, e) uint64_t jvm_routine_##name(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e)

// A routine with more than five arguments gets the address of a list of them.
#define LONG_ROUTINE(name, type, list) uint64_t jvm_routine_##name(const type *list)

enum { ARRAY_LENGTH = 12, ARRAY_ELEMENTS = 16 }; // routine.go compares these with Go's
enum { LONGEST_SORTED = 512 }; // by sort.c at once
#define BYTES(object, offset) ((uint8_t *)((object) + (offset)))
#define ARRAY(type, object) ((type *)((object) + ARRAY_ELEMENTS))
#define LENGTH(object) (*(int32_t *)((object) + ARRAY_LENGTH))

#define USES(features) __attribute__((target(features)))
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 80")

#define VECTOR(at) _mm_loadu_si128((const __m128i *)(at))
#define STORE_VECTOR(at, value) _mm_storeu_si128((__m128i *)(at), value)
#define REVERSED_BYTES _mm_set_epi64x(0x0001020304050607, 0x08090a0b0c0d0e0f)
#define BIG_ENDIAN_WORDS _mm_set_epi64x(0x0c0d0e0f08090a0b, 0x0405060700010203)

typedef uint64_t __attribute__((aligned(1), may_alias)) word8;
typedef uint32_t __attribute__((aligned(1), may_alias)) word4;
typedef uint16_t __attribute__((aligned(1), may_alias)) word2;
typedef unsigned __int128 uint128_t;

// A guarded routine may touch a mapped file, and returns FAULTED if that has been truncated; see faults.c.
enum { FAULTED = -2 };
