// The compression functions of FIPS 180-4. Each takes a state, one block and, for SHA-2, the class library's round constants.
#include <immintrin.h>

#include "routine.h"

USES("sha,sse4.1") ROUTINE(sha1, words, input, offset, d, e) {
	uint32_t *state = ARRAY(uint32_t, words);
	const __m128i abcd_before = _mm_shuffle_epi32(VECTOR(state), 0x1b), e_before = _mm_set_epi32(state[4], 0, 0, 0);
	__m128i abcd = abcd_before, earlier = abcd, w[4];
	UNROLLED for (int i = 0; i < 20; i++) { // four rounds each
		if (i < 4)
			w[i] = _mm_shuffle_epi8(VECTOR(BYTES(input, offset) + 16 * i), REVERSED_BYTES);
		else
			w[i % 4] = _mm_sha1msg2_epu32(_mm_sha1msg1_epu32(w[i % 4], w[(i + 1) % 4]) ^ w[(i + 2) % 4], w[(i + 3) % 4]);
		__m128i terms = i == 0 ? _mm_add_epi32(e_before, w[0]) : _mm_sha1nexte_epu32(earlier, w[i % 4]);
		earlier = abcd;
		abcd = i < 5    ? _mm_sha1rnds4_epu32(abcd, terms, 0)
		       : i < 10 ? _mm_sha1rnds4_epu32(abcd, terms, 1)
		       : i < 15 ? _mm_sha1rnds4_epu32(abcd, terms, 2)
		                : _mm_sha1rnds4_epu32(abcd, terms, 3);
	}
	STORE_VECTOR(state, _mm_shuffle_epi32(_mm_add_epi32(abcd, abcd_before), 0x1b));
	state[4] = _mm_extract_epi32(_mm_sha1nexte_epu32(earlier, e_before), 3);
	return 0;
}

// The instructions keep the state as two vectors, which are named here from their highest word down.
USES("sha,sse4.1") ROUTINE(sha256, words, input, offset, constants, e) {
	uint32_t *state = ARRAY(uint32_t, words);
	const __m128i cdab = _mm_shuffle_epi32(VECTOR(state), 0xb1), ghef = _mm_shuffle_epi32(VECTOR(state + 4), 0xb1);
	const __m128i abef_before = _mm_unpacklo_epi64(ghef, cdab), cdgh_before = _mm_unpackhi_epi64(ghef, cdab);
	__m128i abef = abef_before, cdgh = cdgh_before, w[4];
	UNROLLED for (int i = 0; i < 16; i++) { // four rounds each
		if (i < 4) {
			w[i] = _mm_shuffle_epi8(VECTOR(BYTES(input, offset) + 16 * i), BIG_ENDIAN_WORDS);
		} else {
			__m128i seven_back = _mm_alignr_epi8(w[(i + 3) % 4], w[(i + 2) % 4], 4);
			w[i % 4] = _mm_sha256msg2_epu32(_mm_add_epi32(_mm_sha256msg1_epu32(w[i % 4], w[(i + 1) % 4]), seven_back), w[(i + 3) % 4]);
		}
		__m128i terms = _mm_add_epi32(w[i % 4], VECTOR(ARRAY(uint32_t, constants) + 4 * i));
		cdgh = _mm_sha256rnds2_epu32(cdgh, abef, terms);
		abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_shuffle_epi32(terms, 0x0e));
	}
	abef = _mm_add_epi32(abef, abef_before);
	cdgh = _mm_add_epi32(cdgh, cdgh_before);
	STORE_VECTOR(state, _mm_shuffle_epi32(_mm_unpackhi_epi64(abef, cdgh), 0xb1));
	STORE_VECTOR(state + 4, _mm_shuffle_epi32(_mm_unpacklo_epi64(abef, cdgh), 0xb1));
	return 0;
}

#define ROTATE(x, n) ((x) >> (n) | (x) << (8 * sizeof(x) - (n)))
#define BIG_SIGMA(x, ...) BIG_SIGMA_(x, __VA_ARGS__)
#define BIG_SIGMA_(x, a, b, c) (ROTATE(x, a) ^ ROTATE(x, b) ^ ROTATE(x, c))
#define SMALL_SIGMA(x, ...) SMALL_SIGMA_(x, __VA_ARGS__)
#define SMALL_SIGMA_(x, a, b, c) (ROTATE(x, a) ^ ROTATE(x, b) ^ (x) >> (c))
#define COUNTS(...) __VA_ARGS__

// The working variables stay where they are, and their names move round.
#define V(name) v[(name - 'a' + 16 - i) % 8]
#define SHA2(name, word, rounds, swap, big0, big1, small0, small1)                                                       \
	USES("bmi,bmi2") ROUTINE(name, words, input, offset, constants, e) {                                                 \
		word *state = ARRAY(word, words), v[8], w[16];                                                                   \
		UNROLLED for (int i = 0; i < 8; i++) v[i] = state[i];                                                            \
		UNROLLED for (int i = 0; i < 16; i++) w[i] = swap(((word *)BYTES(input, offset))[i]);                            \
		for (int round = 0; round < rounds; round += 16)                                                                 \
			UNROLLED for (int i = 0; i < 16; i++) {                                                                      \
				word sum = V('h') + ARRAY(word, constants)[round + i] + w[i] + (V('g') ^ (V('e') & (V('f') ^ V('g'))));  \
				sum += BIG_SIGMA(V('e'), COUNTS big1);                                                                   \
				V('d') += sum;                                                                                           \
				V('h') = sum + BIG_SIGMA(V('a'), COUNTS big0) + (V('b') ^ ((V('a') ^ V('b')) & (V('b') ^ V('c'))));      \
				if (round < rounds - 16)                                                                                 \
					w[i] += SMALL_SIGMA(w[(i + 1) % 16], COUNTS small0) + w[(i + 9) % 16] + SMALL_SIGMA(w[(i + 14) % 16], COUNTS small1); \
			}                                                                                                            \
		UNROLLED for (int i = 0; i < 8; i++) state[i] += v[i];                                                           \
		return 0;                                                                                                        \
	}

SHA2(sha256_plain, word4, 64, __builtin_bswap32, (2, 13, 22), (6, 11, 25), (7, 18, 3), (17, 19, 10))
SHA2(sha512, word8, 80, __builtin_bswap64, (28, 34, 39), (14, 18, 41), (1, 8, 7), (19, 61, 6))
