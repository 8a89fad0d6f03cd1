// CRC-32 and Adler-32 (RFC 1952 and 1950), and CRC-32C (RFC 3720). Each takes the value so far, and a range.
#include <immintrin.h>

#include "routine.h"

#define CRC USES("pclmul,sse4.2")

enum { BLOCK = 16, WAYS = 8 };

// To move a block n bits on, multiply its halves by x^(n + 31) and x^(n - 33) modulo the polynomial, with their bits reversed.
struct distances {
	__m128i far, near; // WAYS blocks, and one
};

static const struct distances crc32 = {{0x33fff533, 0x910eeec1}, {0xae689191, 0xccaa009e}};
static const struct distances crc32c = {{0x6992cea2, 0xd3b6092}, {0xf20c0dfe, 0x493c7d27}};

CRC INLINE __m128i moved(__m128i block, __m128i distance) {
	return _mm_clmulepi64_si128(block, distance, 0x00) ^ _mm_clmulepi64_si128(block, distance, 0x11);
}

// fold returns one block that has the remainder of some.
CRC INLINE __m128i fold(uint32_t crc, const uint8_t *at, uint64_t blocks, const struct distances *by) {
	const uint8_t *end = at + BLOCK * blocks;
	__m128i sum = VECTOR(at) ^ _mm_cvtsi32_si128(crc);
	at += BLOCK;
	if (blocks >= WAYS) {
		__m128i sums[WAYS] = {sum};
		UNROLLED for (int i = 1; i < WAYS; i++, at += BLOCK) sums[i] = VECTOR(at);
		while (end - at >= WAYS * BLOCK)
			UNROLLED for (int i = 0; i < WAYS; i++, at += BLOCK) sums[i] = moved(sums[i], by->far) ^ VECTOR(at);
		sum = sums[0];
		UNROLLED for (int i = 1; i < WAYS; i++) sum = moved(sum, by->near) ^ sums[i];
	}
	for (; at < end; at += BLOCK)
		sum = moved(sum, by->near) ^ VECTOR(at);
	return sum;
}

// add_bytes takes in up to four bytes, by Barrett's reduction.
CRC INLINE uint32_t add_bytes(uint32_t crc, uint32_t bytes, int count) {
	const __m128i constants = {0x1f7011641, 0x1db710641}; // x^64 divided by the polynomial, and the polynomial
	uint64_t shifted = (uint64_t)(crc ^ bytes) << (32 - 8 * count);
	__m128i quotient = _mm_clmulepi64_si128(_mm_cvtsi32_si128(shifted), constants, 0x00);
	__m128i multiple = _mm_clmulepi64_si128(_mm_cvtsi32_si128(_mm_cvtsi128_si32(quotient)), constants, 0x10);
	return (shifted ^ _mm_cvtsi128_si64(multiple)) >> 32;
}

CRC ROUTINE(crc32, value, object, offset, size, e) {
	const uint8_t *at = BYTES(object, offset), *end = at + size;
	uint32_t crc = ~value;
	if (size >= BLOCK) {
		__v4su rest = (__v4su)fold(crc, at, size / BLOCK, &crc32);
		crc = 0, at += size / BLOCK * BLOCK;
		UNROLLED for (int i = 0; i < 4; i++) crc = add_bytes(crc, rest[i], 4);
	}
	for (; end - at >= 4; at += 4)
		crc = add_bytes(crc, *(word4 *)at, 4);
	while (at < end)
		crc = add_bytes(crc, *at++, 1);
	return ~crc;
}

// The class library keeps this one's value inverted.
CRC ROUTINE(crc32c, crc, object, offset, size, e) {
	const uint8_t *at = BYTES(object, offset), *end = at + size;
	if (size >= 4 * WAYS * BLOCK) {
		__m128i rest = fold(crc, at, size / BLOCK, &crc32c);
		crc = _mm_crc32_u64(_mm_crc32_u64(0, rest[0]), rest[1]), at += size / BLOCK * BLOCK;
	}
	for (; end - at >= 8; at += 8)
		crc = _mm_crc32_u64(crc, *(word8 *)at);
	while (at < end)
		crc = _mm_crc32_u8(crc, *at++);
	return crc;
}

USES("avx2") ROUTINE(adler32, value, object, offset, size, e) {
	enum { MODULUS = 65521, STEP = 32, MOST_STEPS = 256 }; // in which no lane overflows
	const __m256i weights = {0x191a1b1c1d1e1f20, 0x1112131415161718, 0x090a0b0c0d0e0f10, 0x0102030405060708};
	const uint8_t *at = BYTES(object, offset), *end = at + size;
	uint64_t low = value & 0xffff, high = value >> 16;
	while (end - at >= STEP) {
		__v8su sums = {0}, earlier = {0}, weighted = {0};
		for (int steps = 0; steps < MOST_STEPS && end - at >= STEP; steps++, at += STEP) {
			__m256i bytes = _mm256_loadu_si256((__m256i *)at);
			high += STEP * low;
			earlier += sums;
			sums += (__v8su)_mm256_sad_epu8(bytes, _mm256_setzero_si256());
			weighted += (__v8su)_mm256_madd_epi16(_mm256_maddubs_epi16(bytes, weights), _mm256_set1_epi16(1));
		}
		for (int i = 0; i < 8; i++)
			low += sums[i], high += (uint64_t)STEP * earlier[i] + weighted[i];
		low %= MODULUS, high %= MODULUS;
	}
	while (at < end)
		high += low += *at++;
	return high % MODULUS << 16 | low % MODULUS;
}
