#include <emmintrin.h>
#include <math.h>
#include <string.h>
#include <time.h>

#include "routines.h"

#define BYTES(object, offset) ((uint8_t *)((object) + (offset)))
#define WORD(type, at) (*(type *)(at))
#define VECTOR(at) _mm_loadu_si128((const __m128i *)(at))

typedef uint64_t __attribute__((aligned(1), may_alias)) word8;
typedef uint32_t __attribute__((aligned(1), may_alias)) word4;
typedef uint16_t __attribute__((aligned(1), may_alias)) word2;

// Most copies are short. Two overlapping words do those, and split no element.
ROUTINE(move, source, source_offset, target, target_offset, size) {
	uint8_t *from = BYTES(source, source_offset), *to = BYTES(target, target_offset);
#define MOVE_ENDS(type)                                                          \
	if (size >= sizeof(type)) {                                                  \
		type first = WORD(type, from), last = WORD(type, from + size - sizeof(type)); \
		WORD(type, to) = first, WORD(type, to + size - sizeof(type)) = last;     \
		return 0;                                                                \
	}
	if (size > 16)
		return (uint64_t)memmove(to, from, size);
	MOVE_ENDS(word8)
	MOVE_ENDS(word4)
	MOVE_ENDS(word2)
	MOVE_ENDS(uint8_t)
	return 0;
}

// mismatch returns the offset of the first byte that differs, or -1.
ROUTINE(mismatch, left, left_offset, right, right_offset, size) {
	const uint8_t *a = BYTES(left, left_offset), *b = BYTES(right, right_offset);
	uint64_t i = 0;
	for (; i + 16 <= size; i += 16) {
		unsigned different = _mm_movemask_epi8(_mm_cmpeq_epi8(VECTOR(a + i), VECTOR(b + i))) ^ 0xffff;
		if (different)
			return i + __builtin_ctz(different);
	}
	for (; i < size; i++)
		if (a[i] != b[i])
			return i;
	return -1;
}

// equal compares whole byte arrays, from their lengths on. Their padding is zero.
ROUTINE(equal, left, right, length_offset, d, e) {
	uint32_t size = WORD(word4, left + length_offset);
	if (size != WORD(word4, right + length_offset))
		return 0;
	for (uint64_t i = length_offset + 4, end = i + size; i < end; i += 8)
		if (WORD(word8, left + i) != WORD(word8, right + i))
			return 0;
	return 1;
}

// find_byte returns the offset from the range's start, or -1.
ROUTINE(find_byte, array, offset, size, wanted, e) {
	const uint8_t *start = BYTES(array, offset), *found = memchr(start, wanted, size);
	return found ? found - start : -1;
}

ROUTINE(count_positive, array, offset, size, d, e) {
	const uint8_t *bytes = BYTES(array, offset);
	uint64_t i = 0;
	while (i + 16 <= size && !_mm_movemask_epi8(VECTOR(bytes + i)))
		i += 16;
	while (i < size && bytes[i] < 0x80)
		i++;
	return i;
}

// hash_latin1 takes four bytes in a step, so that only one multiplication waits for the last.
ROUTINE(hash_latin1, array, offset, size, initial, e) {
	const uint8_t *b = BYTES(array, offset);
	uint32_t hash = initial;
	for (; size >= 4; b += 4, size -= 4)
		hash = hash * (31 * 31 * 31 * 31) + b[0] * (31 * 31 * 31) + b[1] * (31 * 31) + b[2] * 31 + b[3];
	while (size--)
		hash = hash * 31 + *b++;
	return hash;
}

ROUTINE(inflate, source, source_offset, target, target_offset, count) {
	const uint8_t *from = BYTES(source, source_offset);
	word2 *to = (word2 *)BYTES(target, target_offset);
	uint64_t i = 0;
	for (; i + 8 <= count; i += 8)
		_mm_storeu_si128((__m128i *)(to + i), _mm_unpacklo_epi8(_mm_loadl_epi64((const __m128i *)(from + i)), _mm_setzero_si128()));
	for (; i < count; i++)
		to[i] = from[i];
	return 0;
}

// compress returns how many characters fit in a byte before one does not.
ROUTINE(compress, source, source_offset, target, target_offset, count) {
	const word2 *from = (const word2 *)BYTES(source, source_offset);
	uint8_t *to = BYTES(target, target_offset);
	uint64_t i = 0;
	for (; i + 8 <= count; i += 8) {
		__m128i chars = VECTOR(from + i);
		if (_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_srli_epi16(chars, 8), _mm_setzero_si128())) != 0xffff)
			break;
		_mm_storel_epi64((__m128i *)(to + i), _mm_packus_epi16(chars, chars));
	}
	for (uint16_t c; i < count && (c = from[i]) <= 0xff; i++)
		to[i] = c;
	return i;
}

typedef union {
	uint64_t bits;
	double value;
} real;

ROUTINE(remainder, x, y, c, d, e) { return (real){.value = fmod((real){x}.value, (real){y}.value)}.bits; }

ROUTINE(fma, x, y, z, d, e) { return (real){.value = fma((real){x}.value, (real){y}.value, (real){z}.value)}.bits; }

ROUTINE(time, clock, b, c, d, e) {
	struct timespec now;
	clock_gettime(clock, &now);
	return now.tv_sec * 1000000000 + now.tv_nsec;
}
