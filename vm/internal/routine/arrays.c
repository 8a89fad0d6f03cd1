#include <immintrin.h>
#include <string.h>

#include "routine.h"

#define WORD(type, at) (*(type *)(at))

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

ROUTINE(fill, target, offset, size, value, e) {
	memset(BYTES(target, offset), value, size);
	return 0;
}

typedef uint32_t lanes __attribute__((vector_size(32)));
enum { LANES = 8, SUMS = 4, POWER_4 = 31 * 31 * 31 * 31 };

// A hash is a polynomial in 31. Each lane sums every 32nd term, and the lanes are then the terms of a short one.
#define HASH(name, type, widen)                                                                    \
	USES("avx2") ROUTINE(name, array, offset, count, initial, e) {                                 \
		const type *at = (type *)BYTES(array, offset);                                             \
		uint32_t hash = initial, stride = 1;                                                       \
		if (count >= 2 * LANES * SUMS) {                                                           \
			lanes sums[SUMS] = {[SUMS - 1] = {0, 0, 0, 0, 0, 0, 0, hash}};                              \
			UNROLLED for (int i = 0; i < LANES * SUMS; i++) stride *= 31;                          \
			for (; count >= LANES * SUMS; count -= LANES * SUMS)                                   \
				UNROLLED for (int i = 0; i < SUMS; i++, at += LANES) sums[i] = sums[i] * stride + (lanes)widen; \
			hash = 0;                                                                              \
			for (int i = 0; i < SUMS; i++)                                                         \
				UNROLLED for (int j = 0; j < LANES; j += 4) hash = FOUR_TERMS(hash, sums[i], j);   \
		}                                                                                          \
		for (; count >= 4; at += 4, count -= 4)                                                    \
			hash = FOUR_TERMS(hash, at, 0);                                                        \
		while (count--)                                                                            \
			hash = hash * 31 + *at++;                                                              \
		return hash;                                                                               \
	}

#define FOUR_TERMS(hash, t, i) \
	(hash * POWER_4 + ((uint32_t)t[i] * (31 * 31 * 31) + (uint32_t)t[i + 1] * (31 * 31) + (uint32_t)t[i + 2] * 31 + t[i + 3]))

HASH(hash_latin1, uint8_t, _mm256_cvtepu8_epi32(_mm_loadl_epi64((__m128i *)at)))
HASH(hash_bytes, int8_t, _mm256_cvtepi8_epi32(_mm_loadl_epi64((__m128i *)at)))
HASH(hash_chars, uint16_t, _mm256_cvtepu16_epi32(VECTOR(at)))
HASH(hash_shorts, int16_t, _mm256_cvtepi16_epi32(VECTOR(at)))
HASH(hash_ints, int32_t, _mm256_loadu_si256((__m256i *)at))
