// BigInteger's products. It keeps 32-bit words with the highest first; these work on 64-bit limbs with the lowest first.
// Only lengths decide a branch or an address.
#include <stdbool.h>

#include "routine.h"

enum { MOST_LIMBS = 256 }; // BigInteger asks for no longer Montgomery product

struct number {
	uint32_t *words;
	int64_t length;
};

static struct number number(uint64_t array, uint64_t length) { return (struct number){ARRAY(uint32_t, array), length}; }

INLINE uint64_t swapped(uint64_t x) { return x << 32 | x >> 32; }

INLINE uint64_t limb(struct number n, int64_t i) {
	int64_t at = n.length - 2 * i - 2;
	return at >= 0 ? swapped(*(word8 *)(n.words + at)) : at == -1 ? n.words[0] : 0;
}

INLINE void set_limb(struct number n, int64_t i, uint64_t value) {
	int64_t at = n.length - 2 * i - 2;
	if (at >= 0)
		*(word8 *)(n.words + at) = swapped(value);
	else if (at == -1)
		n.words[0] = value;
}

// take copies as many limbs from one on as there are and as fit, and returns their number.
static int64_t take(uint64_t *limbs, struct number n, int64_t first) {
	int64_t count = (n.length + 1) / 2 - first;
	count = count < MOST_LIMBS ? count : MOST_LIMBS;
	for (int64_t i = 0; i < count; i++)
		limbs[i] = limb(n, first + i);
	return count;
}

// A column sums all the products that have one weight.
struct column {
	uint64_t low, middle, high;
};

INLINE void add(struct column *c, struct column x) {
	__asm__("add %3, %0; adc %4, %1; adc %5, %2"
	        : "+&r"(c->low), "+&r"(c->middle), "+r"(c->high)
	        : "re"(x.low), "re"(x.middle), "re"(x.high)
	        : "cc");
}

INLINE void add_product(struct column *c, uint64_t x, uint64_t y) {
	uint128_t product = (uint128_t)x * y;
	add(c, (struct column){product, product >> 64, 0});
}

// add_products adds x[i] * y[weight - i] for each i from first to before end. Two sums halve the wait for carries.
INLINE void add_products(struct column *c, const uint64_t *x, const uint64_t *y, int64_t weight, int64_t first, int64_t end) {
	struct column other = {0};
	int64_t i = first;
	for (; i + 4 <= end; i += 4)
		UNROLLED for (int j = 0; j < 4; j++) add_product(j & 1 ? &other : c, x[i + j], y[weight - i - j]);
	for (; i < end; i++)
		add_product(c, x[i], y[weight - i]);
	add(c, other);
}

INLINE void add_column(struct column *c, const uint64_t *x, int64_t x_limbs, const uint64_t *y, int64_t y_limbs, int64_t weight) {
	int64_t first = weight < y_limbs ? 0 : weight - y_limbs + 1;
	if (x != y) {
		add_products(c, x, y, weight, first, weight < x_limbs ? weight + 1 : x_limbs);
		return;
	}
	struct column half = {0};
	add_products(&half, x, x, weight, first, (weight + 1) / 2);
	add(c, half);
	add(c, half);
	if (weight % 2 == 0)
		add_product(c, x[weight / 2], x[weight / 2]);
}

INLINE uint64_t shift_out(struct column *c) {
	uint64_t low = c->low;
	*c = (struct column){c->middle, c->high, 0};
	return low;
}

// multiply works on one piece of each factor at a time, and adds their product in its place.
USES("bmi2") ROUTINE(multiply, left, left_length, right, right_length, product) {
	if (left_length < right_length) // a carry runs through the rest of the second
		return jvm_routine_multiply(right, right_length, left, left_length, product);
	struct number x = number(left, left_length), y = number(right, right_length), z = number(product, left_length + right_length);
	uint64_t a[MOST_LIMBS], b[MOST_LIMBS];
	for (int64_t i = 0; i < z.length; i++)
		z.words[i] = 0;
	for (int64_t i = 0; 2 * i < x.length; i += MOST_LIMBS) {
		int64_t a_limbs = take(a, x, i);
		for (int64_t j = 0; 2 * j < y.length; j += MOST_LIMBS) {
			bool square = left == right && left_length == right_length && i == j;
			int64_t b_limbs = square ? a_limbs : take(b, y, j);
			int64_t end = (y.length + 1) / 2 - j + a_limbs; // above this, the sum so far has nothing to carry into
			struct column c = {0};
			for (int64_t weight = 0; weight < end; weight++) {
				if (weight < a_limbs + b_limbs - 1)
					add_column(&c, a, a_limbs, square ? a : b, b_limbs, weight);
				add(&c, (struct column){limb(z, i + j + weight), 0, 0});
				set_limb(z, i + j + weight, shift_out(&c));
			}
		}
	}
	return 0;
}

struct montgomery {
	uint64_t left, right, modulus, length, inverse, product;
};

// montgomery gives left * right / 2^(32 * length), modulo the modulus. The length is even.
USES("bmi2") LONG_ROUTINE(montgomery, struct montgomery, job) {
	uint64_t a[MOST_LIMBS], b[MOST_LIMBS], n[MOST_LIMBS], m[MOST_LIMBS], inverse = job->inverse;
	int64_t limbs = take(a, number(job->left, job->length), 0);
	const uint64_t *other = job->left == job->right ? a : b;
	if (other == b)
		take(b, number(job->right, job->length), 0);
	take(n, number(job->modulus, job->length), 0);
	struct column c = {0};
	for (int64_t weight = 0; weight < limbs; weight++) { // m is the multiple of the modulus that clears the low half
		add_column(&c, a, limbs, other, limbs, weight);
		add_products(&c, m, n, weight, 0, weight);
		m[weight] = c.low * inverse;
		add_product(&c, m[weight], n[0]);
		shift_out(&c);
	}
	for (int64_t weight = limbs; weight < 2 * limbs; weight++) { // and then, as each limb is done with, the result
		add_column(&c, a, limbs, other, limbs, weight);
		add_products(&c, m, n, weight, weight - limbs + 1, limbs);
		m[weight - limbs] = shift_out(&c);
	}
	uint64_t borrow = 0;
	for (int64_t i = 0; i < limbs; i++) {
		uint128_t difference = (uint128_t)m[i] - n[i] - borrow;
		a[i] = difference, borrow = difference >> 127;
	}
	uint64_t keep = -(borrow & ~c.low);
	__asm__("" : "+r"(keep)); // so that the compiler makes no branch of it
	for (int64_t i = 0; i < limbs; i++)
		set_limb(number(job->product, job->length), i, (m[i] & keep) | (a[i] & ~keep));
	return 0;
}
