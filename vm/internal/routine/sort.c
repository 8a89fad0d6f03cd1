#include <math.h>
#include <string.h>

#include "routine.h"

// The two steps of the class library's quicksort, without a branch that depends on the data.
// By then it has taken NaN and -0.0 out of the range.

#define SWAP(type, x, y) do { type swapped = x; x = y, y = swapped; } while (0)

// GATHER moves the elements of [first, end) for which a test of x holds to its start, and leaves first after them.
#define GATHER(type, a, first, end, test)   \
	for (int64_t i = first; i < end; i++) { \
		type x = a[i];                      \
		a[i] = a[first], a[first] = x;      \
		first += test;                      \
	}

// With two pivots, a partition returns where they now are. With one, it returns the range of its equals.
#define PARTITION(name, type)                                        \
	ROUTINE(partition_##name, array, low, high, first, second) {     \
		type *a = ARRAY(type, array), least = a[first], most = a[second]; \
		int64_t dual = first != second, lower = low + dual, end = high - dual; \
		if (dual) {                                                  \
			SWAP(type, a[first], a[low]);                            \
			SWAP(type, a[second], a[end]);                           \
		}                                                            \
		GATHER(type, a, lower, end, x < least)                       \
		int64_t upper = lower;                                       \
		GATHER(type, a, upper, end, x <= most)                       \
		if (dual) {                                                  \
			lower--;                                                 \
			SWAP(type, a[low], a[lower]);                            \
			SWAP(type, a[end], a[upper]);                            \
		}                                                            \
		return lower | upper << 32;                                  \
	}

// A short range is sorted by counting, for each element, how many are less.
#define SORT(name, type, counter, largest)                                \
	USES("avx2") ROUTINE(sort_##name, array, offset, count, d, e) {       \
		enum { SIZE = 32, LANES = SIZE / sizeof(type) };                  \
		typedef counter counters __attribute__((vector_size(SIZE)));      \
		union {                                                           \
			type each[LONGEST_SORTED + LANES];                            \
			type __attribute__((vector_size(SIZE))) lanes[LONGEST_SORTED / LANES + 1]; \
		} copy;                                                           \
		uint16_t equals[LONGEST_SORTED];                                  \
		type *a = (type *)BYTES(array, offset);                           \
		memcpy(copy.each, a, count * sizeof(type));                       \
		memset(equals, 0, count * sizeof *equals);                        \
		for (int i = 0; i < LANES; i++)                                   \
			copy.each[count + i] = largest;                               \
		for (uint64_t i = 0; i < count; i++) {                            \
			counters less = {0};                                          \
			for (uint64_t j = 0; j * LANES < count; j++)                  \
				less -= copy.lanes[j] < copy.each[i];                     \
			counter rank = 0;                                             \
			UNROLLED for (int j = 0; j < LANES; j++) rank += less[j];     \
			uint64_t place = rank + equals[rank]++;                       \
			a[place < count ? place : i] = copy.each[i]; /* another thread may have stored a NaN */ \
		}                                                                 \
		return 0;                                                         \
	}

#define SORTING(name, type, counter, largest) PARTITION(name, type) SORT(name, type, counter, largest)

SORTING(ints, int32_t, int32_t, INT32_MAX)
SORTING(longs, int64_t, int64_t, INT64_MAX)
SORTING(floats, float, int32_t, INFINITY)
SORTING(doubles, double, int64_t, INFINITY)
