#include <immintrin.h>
#include <stdbool.h>
#include <string.h>

#include "routine.h"

// equal compares whole byte arrays, from their lengths on. Their padding is zero.
ROUTINE(equal, left, right, c, d, e) {
	uint32_t size = LENGTH(left);
	if (size != (uint32_t)LENGTH(right))
		return 0;
	for (uint64_t i = ARRAY_ELEMENTS, end = i + size; i < end; i += 8)
		if (*(word8 *)(left + i) != *(word8 *)(right + i))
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

// narrow returns how many characters fit in some bits before one does not.
INLINE uint64_t narrow(const word2 *from, uint8_t *to, uint64_t count, int bits) {
	uint64_t i = 0;
	for (; i + 8 <= count; i += 8) {
		__m128i chars = VECTOR(from + i);
		if (_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_srli_epi16(chars, bits), _mm_setzero_si128())) != 0xffff)
			break;
		_mm_storel_epi64((__m128i *)(to + i), _mm_packus_epi16(chars, chars));
	}
	for (uint16_t c; i < count && (c = from[i]) >> bits == 0; i++)
		to[i] = c;
	return i;
}

ROUTINE(compress, source, source_offset, target, target_offset, count) {
	return narrow((word2 *)BYTES(source, source_offset), BYTES(target, target_offset), count, 8);
}

ROUTINE(compress_ascii, source, source_offset, target, target_offset, count) {
	return narrow((word2 *)BYTES(source, source_offset), BYTES(target, target_offset), count, 7);
}

INLINE uint16_t char_at(const uint8_t *text, int64_t i, bool wide) { return wide ? ((word2 *)text)[i] : text[i]; }

// matches has a bit for each byte of each of the next characters that is the wanted one.
USES("avx2") INLINE uint32_t matches(const uint8_t *at, uint16_t wanted, bool wide) {
	__m256i chars = _mm256_loadu_si256((const __m256i *)at);
	return _mm256_movemask_epi8(wide ? _mm256_cmpeq_epi16(chars, _mm256_set1_epi16(wanted))
	                                 : _mm256_cmpeq_epi8(chars, _mm256_set1_epi8(wanted)));
}

INLINE bool starts_with(const uint8_t *text, bool wide, const uint8_t *word, int64_t length, bool wide_word) {
	for (int64_t i = 0; i < length; i++)
		if (char_at(text, i, wide) != char_at(word, i, wide_word))
			return false;
	return true;
}

// search returns where a word that is not empty first starts, or -1. It looks closer only where both its ends are.
USES("avx2") INLINE int64_t search(const uint8_t *text, int64_t count, bool wide, const uint8_t *word, int64_t length, bool wide_word) {
	int64_t i = 0, starts = count - length + 1, step = 32 >> wide;
	uint16_t first = char_at(word, 0, wide_word), last = char_at(word, length - 1, wide_word);
	for (; i + step <= starts; i += step) {
		uint32_t found = matches(text + (i << wide), first, wide) & matches(text + ((i + length - 1) << wide), last, wide);
		for (found &= wide ? 0x55555555 : ~0u; found; found &= found - 1)
			if (starts_with(text + (i << wide) + __builtin_ctz(found), wide, word, length, wide_word))
				return i + (__builtin_ctz(found) >> wide);
	}
	for (; i < starts; i++)
		if (starts_with(text + (i << wide), wide, word, length, wide_word))
			return i;
	return -1;
}

#define SEARCH(name, wide, wide_word)                                                       \
	USES("avx2") ROUTINE(name, text, offset, count, word, length) {                         \
		return search(BYTES(text, offset), count, wide, ARRAY(uint8_t, word), length, wide_word); \
	}

SEARCH(find_latin1, false, false)
SEARCH(find_utf16, true, true)
SEARCH(find_latin1_in_utf16, true, false)

USES("avx2") ROUTINE(find_char, text, offset, count, wanted, e) {
	uint16_t word = wanted;
	return word == wanted ? search(BYTES(text, offset), count, true, (uint8_t *)&word, 1, true) : -1;
}
