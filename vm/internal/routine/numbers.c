#include <immintrin.h>
#include <math.h>
#include <time.h>

#include "routine.h"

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

typedef union {
	uint32_t bits;
	float value;
} single;

ROUTINE(fma_float, x, y, z, d, e) { return (single){.value = fmaf((single){x}.value, (single){y}.value, (single){z}.value)}.bits; }

// The C library's functions are within the one ulp that java.lang.Math allows.
#define FUNCTION(name) \
	ROUTINE(name, x, b, c, d, e) { return (real){.value = name((real){x}.value)}.bits; }

FUNCTION(sin)
FUNCTION(cos)
FUNCTION(tan)
FUNCTION(exp)
FUNCTION(log)

// C gives 1 for 1 to the power of NaN, and for 1 or -1 to an infinite one. Java gives NaN.
ROUTINE(pow, x, y, c, d, e) {
	double base = (real){x}.value, exponent = (real){y}.value;
	if (exponent == 2)
		return (real){.value = base * base}.bits;
	if (exponent == 0) // even of a signalling NaN
		return (real){.value = 1}.bits;
	return (real){.value = fabs(base) == 1 && !isfinite(exponent) ? NAN : pow(base, exponent)}.bits;
}

USES("bmi2") ROUTINE(compress_bits, value, mask, c, d, e) { return _pext_u64(value, mask); }
USES("bmi2") ROUTINE(expand_bits, value, mask, c, d, e) { return _pdep_u64(value, mask); }
