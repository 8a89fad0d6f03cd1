// AES (FIPS 197), its modes (SP 800-38A) and GHASH (SP 800-38D). No branch and no address depends on a key or on the text.
#include <immintrin.h>
#include <stdbool.h>

#include "routine.h"

#define AES USES("aes,pclmul,sse4.1")

enum { BLOCK = 16, WAYS = 8 }; // the blocks that are worked on together

struct schedule {
	int rounds;
	__m128i keys[15];
};

// The class library has the keys as big-endian words. For decrypting they are those of the
// equivalent inverse cipher, with the last one first.
AES INLINE void load(struct schedule *s, uint64_t keys, bool decrypting) {
	s->rounds = LENGTH(keys) / 4 - 1;
	for (int i = 0; i <= s->rounds; i++) {
		int place = !decrypting ? i : i < s->rounds ? i + 1 : 0;
		s->keys[i] = _mm_shuffle_epi8(VECTOR(ARRAY(__m128i, keys) + place), BIG_ENDIAN_WORDS);
	}
}

AES INLINE void cipher(const struct schedule *s, __m128i *blocks, int count, bool decrypting) {
	UNROLLED for (int i = 0; i < count; i++) blocks[i] ^= s->keys[0];
	for (int round = 1; round < s->rounds; round++)
		UNROLLED for (int i = 0; i < count; i++)
			blocks[i] = decrypting ? _mm_aesdec_si128(blocks[i], s->keys[round]) : _mm_aesenc_si128(blocks[i], s->keys[round]);
	UNROLLED for (int i = 0; i < count; i++)
		blocks[i] = decrypting ? _mm_aesdeclast_si128(blocks[i], s->keys[s->rounds]) : _mm_aesenclast_si128(blocks[i], s->keys[s->rounds]);
}

struct job {
	uint64_t keys, input, input_offset, output, output_offset, size;
	uint64_t chain;        // a byte[]: the counter, or the last block of cipher text
	uint64_t stream, used; // the counter's last block of key stream, and how many of its bytes are spent
};

// step does some blocks of ECB or, if there is a chain, of decrypting CBC. It reads them all before it writes any.
AES INLINE void step(const struct schedule *s, const uint8_t *in, uint8_t *out, int count, bool decrypting, __m128i *chain) {
	__m128i blocks[WAYS];
	UNROLLED for (int i = 0; i < count; i++) blocks[i] = VECTOR(in + BLOCK * i);
	cipher(s, blocks, count, decrypting);
	if (chain)
		UNROLLED for (int i = 0; i < count; i++) {
			blocks[i] ^= *chain;
			*chain = VECTOR(in + BLOCK * i);
		}
	UNROLLED for (int i = 0; i < count; i++) STORE_VECTOR(out + BLOCK * i, blocks[i]);
}

AES INLINE uint64_t steps(const struct job *job, bool decrypting, __m128i *chain) {
	struct schedule s;
	load(&s, job->keys, decrypting);
	uint8_t *in = BYTES(job->input, job->input_offset), *out = BYTES(job->output, job->output_offset);
	uint64_t done = 0, size = job->size;
	for (; done + WAYS * BLOCK <= size; done += WAYS * BLOCK)
		step(&s, in + done, out + done, WAYS, decrypting, chain);
	for (; done + BLOCK <= size; done += BLOCK)
		step(&s, in + done, out + done, 1, decrypting, chain);
	return 0;
}

AES LONG_ROUTINE(aes_encrypt, struct job, job) { return steps(job, false, NULL); }
AES LONG_ROUTINE(aes_decrypt, struct job, job) { return steps(job, true, NULL); }

AES LONG_ROUTINE(aes_decrypt_chained, struct job, job) {
	__m128i chain = VECTOR(ARRAY(uint8_t, job->chain));
	steps(job, true, &chain);
	STORE_VECTOR(ARRAY(uint8_t, job->chain), chain);
	return 0;
}

AES LONG_ROUTINE(aes_encrypt_chained, struct job, job) {
	struct schedule s;
	load(&s, job->keys, false);
	__m128i chain = VECTOR(ARRAY(uint8_t, job->chain));
	for (uint64_t done = 0; done + BLOCK <= job->size; done += BLOCK) {
		chain ^= VECTOR(BYTES(job->input, job->input_offset) + done);
		cipher(&s, &chain, 1, false);
		STORE_VECTOR(BYTES(job->output, job->output_offset) + done, chain);
	}
	STORE_VECTOR(ARRAY(uint8_t, job->chain), chain);
	return 0;
}

AES INLINE void key_stream(const struct schedule *s, uint128_t *counter, __m128i *blocks, int count) {
	UNROLLED for (int i = 0; i < count; i++, ++*counter)
		blocks[i] = _mm_shuffle_epi8(_mm_set_epi64x(*counter >> 64, *counter), REVERSED_BYTES);
	cipher(s, blocks, count, false);
}

// aes_count returns how many bytes of the stream's block are spent.
AES LONG_ROUTINE(aes_count, struct job, job) {
	struct schedule s;
	load(&s, job->keys, false);
	word8 *halves = ARRAY(word8, job->chain);
	uint128_t counter = (uint128_t)__builtin_bswap64(halves[0]) << 64 | __builtin_bswap64(halves[1]);
	uint8_t *in = BYTES(job->input, job->input_offset), *out = BYTES(job->output, job->output_offset);
	uint8_t *stream = ARRAY(uint8_t, job->stream), *end = in + job->size;
	uint64_t used = job->used;
	__m128i blocks[WAYS];
	while (in < end && used < BLOCK)
		*out++ = *in++ ^ stream[used++];
	while (end - in >= WAYS * BLOCK) {
		key_stream(&s, &counter, blocks, WAYS);
		UNROLLED for (int i = 0; i < WAYS; i++, in += BLOCK, out += BLOCK) STORE_VECTOR(out, VECTOR(in) ^ blocks[i]);
	}
	for (; end - in >= BLOCK; in += BLOCK, out += BLOCK) {
		key_stream(&s, &counter, blocks, 1);
		STORE_VECTOR(out, VECTOR(in) ^ blocks[0]);
	}
	if (in < end) {
		key_stream(&s, &counter, blocks, 1);
		STORE_VECTOR(stream, blocks[0]);
		for (used = 0; in < end;)
			*out++ = *in++ ^ stream[used++];
	}
	halves[0] = __builtin_bswap64(counter >> 64);
	halves[1] = __builtin_bswap64(counter);
	return used;
}

// GHASH is worked out as POLYVAL, on reversed bytes and with the key times x (RFC 8452, appendix A).
#define POLYNOMIAL _mm_set_epi64x(0xc200000000000000, 1)
#define SWAPPED(x) _mm_shuffle_epi32(x, 0x4e)

struct product {
	__m128i low, middle, high;
};

AES INLINE void add_product(struct product *sum, __m128i a, __m128i b) {
	sum->low ^= _mm_clmulepi64_si128(a, b, 0x00);
	sum->middle ^= _mm_clmulepi64_si128(a, b, 0x01) ^ _mm_clmulepi64_si128(a, b, 0x10);
	sum->high ^= _mm_clmulepi64_si128(a, b, 0x11);
}

// reduce divides by x^128, a half at a time.
AES INLINE __m128i reduce(struct product p) {
	p.middle ^= SWAPPED(p.low) ^ _mm_clmulepi64_si128(p.low, POLYNOMIAL, 0x10);
	return p.high ^ SWAPPED(p.middle) ^ _mm_clmulepi64_si128(p.middle, POLYNOMIAL, 0x10);
}

AES INLINE __m128i times(__m128i a, __m128i b) {
	struct product p = {0};
	add_product(&p, a, b);
	return reduce(p);
}

AES ROUTINE(ghash, input, offset, size, state, subkey) {
	const uint8_t *at = BYTES(input, offset);
	__m128i hash = SWAPPED(VECTOR(ARRAY(uint8_t, state))), key = SWAPPED(VECTOR(ARRAY(uint8_t, subkey)));
	__m128i overflow = _mm_srai_epi32(_mm_shuffle_epi32(key, 0xff), 31) & POLYNOMIAL;
	key = (_mm_slli_epi64(key, 1) | _mm_slli_si128(_mm_srli_epi64(key, 63), 8)) ^ overflow;
	if (size >= 2 * WAYS * BLOCK) {
		__m128i powers[WAYS] = {key};
		for (int i = 1; i < WAYS; i++)
			powers[i] = times(powers[i / 2], powers[(i - 1) / 2]);
		for (; size >= WAYS * BLOCK; size -= WAYS * BLOCK, at += WAYS * BLOCK) {
			struct product sum = {0};
			UNROLLED for (int i = WAYS - 1; i >= 0; i--) {
				__m128i block = _mm_shuffle_epi8(VECTOR(at + BLOCK * i), REVERSED_BYTES);
				if (i == 0)
					block ^= hash;
				add_product(&sum, block, powers[WAYS - 1 - i]);
			}
			hash = reduce(sum);
		}
	}
	for (; size >= BLOCK; size -= BLOCK, at += BLOCK)
		hash = times(hash ^ _mm_shuffle_epi8(VECTOR(at), REVERSED_BYTES), key);
	STORE_VECTOR(ARRAY(uint8_t, state), SWAPPED(hash));
	return 0;
}
