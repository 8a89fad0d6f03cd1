// Base 64 (RFC 4648), in both its alphabets.
#include <immintrin.h>
#include <string.h>

#include "routine.h"

typedef int8_t bytes __attribute__((vector_size(32), aligned(1), may_alias));
enum { PLAIN = 24, CODED = 32 }; // the sizes of one step

struct job {
	uint64_t input, input_offset, size, output, output_offset, for_urls;
};

// encode_step reads 4 bytes more than it uses.
USES("avx2") INLINE bytes encode_step(const uint8_t *in, int8_t digit62, int8_t digit63) {
	const __m128i spread = _mm_setr_epi8(2, 1, 0, -1, 5, 4, 3, -1, 8, 7, 6, -1, 11, 10, 9, -1);
	__v8su x = (__v8su)_mm256_shuffle_epi8(_mm256_set_m128i(VECTOR(in + PLAIN / 2), VECTOR(in)), _mm256_set_m128i(spread, spread));
	bytes n = (bytes)(x >> 18 | (x >> 4 & 0x3f00) | (x << 10 & 0x3f0000) | (x << 24 & 0x3f000000));
	bytes text = n + 'A' + ((n > 25) & ('a' - 26 - 'A')) + ((n > 51) & ('0' - 52 - ('a' - 26)));
	return (text & (n < 62)) | ((n == 62) & digit62) | ((n == 63) & digit63);
}

// The size is a multiple of 3.
USES("avx2") LONG_ROUTINE(encode_base64, struct job, job) {
	const uint8_t *in = BYTES(job->input, job->input_offset), *end = in + job->size;
	uint8_t *out = BYTES(job->output, job->output_offset);
	int8_t digit62 = job->for_urls ? '-' : '+', digit63 = job->for_urls ? '_' : '/';
	for (; end - in >= PLAIN + 4; in += PLAIN, out += CODED)
		*(bytes *)out = encode_step(in, digit62, digit63);
	for (; in < end; in += PLAIN, out += CODED) {
		uint8_t rest[PLAIN + 4] = {0};
		size_t size = end - in < PLAIN ? end - in : PLAIN;
		memcpy(rest, in, size);
		bytes text = encode_step(rest, digit62, digit63);
		memcpy(out, &text, size / 3 * 4);
	}
	return 0;
}

// decode_step returns how many bytes it has made before the first group with anything but digits.
USES("avx2") INLINE size_t decode_step(bytes c, uint8_t *out, int8_t digit62, int8_t digit63) {
	bytes upper = (c >= 'A') & (c <= 'Z'), lower = (c >= 'a') & (c <= 'z'), decimal = (c >= '0') & (c <= '9');
	bytes is62 = c == digit62, is63 = c == digit63;
	bytes n = (upper & (c - 'A')) | (lower & (c - 'a' + 26)) | (decimal & (c - '0' + 52)) | (is62 & 62) | (is63 & 63);
	uint32_t others = ~_mm256_movemask_epi8((__m256i)(upper | lower | decimal | is62 | is63));
	__m256i groups = _mm256_madd_epi16(_mm256_maddubs_epi16((__m256i)n, _mm256_set1_epi16(0x0140)), _mm256_set1_epi32(0x00011000));
	const __m128i gather = _mm_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1);
	groups = _mm256_shuffle_epi8(groups, _mm256_set_m128i(gather, gather));
	groups = _mm256_permutevar8x32_epi32(groups, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 3, 7));
	if (others) {
		__m256i copy = groups;
		memcpy(out, &copy, __builtin_ctz(others) / 4 * 3);
		return __builtin_ctz(others) / 4 * 3;
	}
	STORE_VECTOR(out, _mm256_castsi256_si128(groups));
	*(word8 *)(out + 16) = groups[2];
	return PLAIN;
}

// decode_base64 returns the size of what it has made. It stops where the output array has no room.
USES("avx2") LONG_ROUTINE(decode_base64, struct job, job) {
	uint8_t *in = BYTES(job->input, job->input_offset), *start = BYTES(job->output, job->output_offset), *out = start;
	uint64_t room = (ARRAY(uint8_t, job->output) + LENGTH(job->output) - out) / 3 * 4, left = job->size < room ? job->size : room;
	int8_t digit62 = job->for_urls ? '-' : '+', digit63 = job->for_urls ? '_' : '/';
	for (; left >= CODED; left -= CODED, in += CODED) {
		size_t made = decode_step(*(bytes *)in, out, digit62, digit63);
		out += made;
		if (made < PLAIN)
			return out - start;
	}
	bytes rest = {0};
	memcpy(&rest, in, left);
	return out - start + decode_step(rest, out, digit62, digit63);
}
