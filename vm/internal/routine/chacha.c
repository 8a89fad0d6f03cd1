// ChaCha20 and Poly1305 (RFC 8439). No branch and no address depends on a key or on the text.
#include <immintrin.h>

#include "routine.h"

typedef uint32_t lanes __attribute__((vector_size(32)));
enum { BLOCKS = 8, WORDS = 16 };

#define MIX(a, b, d, bits) (x[a] += x[b], x[d] ^= x[a], x[d] = x[d] << bits | x[d] >> (32 - bits))
#define QUARTER(a, b, c, d) (MIX(a, b, d, 16), MIX(c, d, b, 12), MIX(a, b, d, 8), MIX(c, d, b, 7))

// chacha20 makes a block of key stream in each lane, and returns their size.
USES("avx2") ROUTINE(chacha20, state, output, c, d, e) {
	lanes start[WORDS], x[WORDS];
	UNROLLED for (int i = 0; i < WORDS; i++)
		start[i] = (lanes){0} + (i < 4 ? ((word4 *)"expand 32-byte k")[i] : ARRAY(uint32_t, state)[i]);
	start[12] += (lanes){0, 1, 2, 3, 4, 5, 6, 7};
	UNROLLED for (int i = 0; i < WORDS; i++) x[i] = start[i];
	for (int round = 0; round < 20; round += 2) {
		QUARTER(0, 4, 8, 12), QUARTER(1, 5, 9, 13), QUARTER(2, 6, 10, 14), QUARTER(3, 7, 11, 15);
		QUARTER(0, 5, 10, 15), QUARTER(1, 6, 11, 12), QUARTER(2, 7, 8, 13), QUARTER(3, 4, 9, 14);
	}
	UNROLLED for (int i = 0; i < WORDS; i += 4) { // four words of blocks 0 to 3 in the low halves, and of 4 to 7 in the high
		__m256i w[4], pairs[4];
		UNROLLED for (int j = 0; j < 4; j++) w[j] = (__m256i)(x[i + j] + start[i + j]);
		pairs[0] = _mm256_unpacklo_epi32(w[0], w[1]), pairs[1] = _mm256_unpacklo_epi32(w[2], w[3]);
		pairs[2] = _mm256_unpackhi_epi32(w[0], w[1]), pairs[3] = _mm256_unpackhi_epi32(w[2], w[3]);
		UNROLLED for (int block = 0; block < 4; block++) {
			__m256i *two = pairs + (block & 2);
			__m256i words = block & 1 ? _mm256_unpackhi_epi64(two[0], two[1]) : _mm256_unpacklo_epi64(two[0], two[1]);
			uint32_t *to = ARRAY(uint32_t, output) + WORDS * block + i;
			STORE_VECTOR(to, _mm256_castsi256_si128(words));
			STORE_VECTOR(to + 4 * WORDS, _mm256_extracti128_si256(words, 1));
		}
	}
	return BLOCKS * WORDS * 4;
}

// A residue modulo 2^130 - 5. The class library keeps one as five signed limbs of 26 bits.
struct residue {
	uint128_t low;
	uint64_t high;
};

enum { LIMBS = 5, LIMB_BITS = 26, LIMB_MASK = (1 << LIMB_BITS) - 1 };

// from_limbs gives a number below 2^130. One that is well below the modulus, as a key is, comes out as itself.
static struct residue from_limbs(const int64_t *given) {
	int64_t limbs[LIMBS], carry = 0;
	for (int i = 0; i < LIMBS; i++)
		limbs[i] = given[i];
	for (int pass = 0; pass < 3; pass++, carry *= 5)
		for (int i = 0; i < LIMBS; i++) {
			limbs[i] += carry;
			carry = limbs[i] >> LIMB_BITS;
			limbs[i] &= LIMB_MASK;
		}
	struct residue r = {0, limbs[LIMBS - 1] >> (128 - 4 * LIMB_BITS)};
	for (int i = 0; i < LIMBS; i++)
		r.low |= (uint128_t)limbs[i] << LIMB_BITS * i;
	return r;
}

USES("bmi2") ROUTINE(poly1305, input, offset, size, sum_limbs, key_limbs) {
	int64_t *limbs = ARRAY(int64_t, sum_limbs);
	struct residue sum = from_limbs(limbs), key = from_limbs(ARRAY(int64_t, key_limbs));
	uint64_t h0 = sum.low, h1 = sum.low >> 64, h2 = sum.high, r0 = key.low, r1 = key.low >> 64;
	uint64_t wrapped = r1 + (r1 >> 2); // r1 * 2^128, since 4 divides r1 and 2^130 is 5
	for (const word8 *at = (word8 *)BYTES(input, offset); size >= 16; size -= 16, at += 2) {
		uint128_t low = (uint128_t)h0 + at[0], high = (uint128_t)h1 + at[1] + (low >> 64);
		h0 = low, h1 = high, h2 += (high >> 64) + 1;
		low = (uint128_t)h0 * r0 + (uint128_t)h1 * wrapped;
		high = (uint128_t)h0 * r1 + (uint128_t)h1 * r0 + h2 * wrapped + (low >> 64);
		h2 = h2 * r0 + (high >> 64);
		low = (uint128_t)(uint64_t)low + (h2 >> 2) + (h2 & ~3ull);
		high = (uint64_t)high + (low >> 64);
		h0 = low, h1 = high, h2 = (h2 & 3) + (high >> 64);
	}
	for (int i = 0; i < LIMBS; i++)
		limbs[i] = ((uint128_t)h1 << 64 | h0) >> LIMB_BITS * i & LIMB_MASK;
	limbs[LIMBS - 1] |= h2 << (128 - 4 * LIMB_BITS);
	return 0;
}
