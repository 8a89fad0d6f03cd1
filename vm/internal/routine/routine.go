// Package routine has the loops of the class library that C does faster. Compiled code calls
// them on its own stack, without stopping, so no object moves meanwhile.
package routine

/*
#cgo CFLAGS: -O2
#cgo LDFLAGS: -lm
#include <cpuid.h>
#include <time.h>
#include "routine.h"

#define DECLARE(name) ROUTINE(name, a, b, c, d, e);
DECLARE(move) DECLARE(mismatch) DECLARE(fill) DECLARE(guarded_move) DECLARE(guarded_mismatch) DECLARE(guarded_fill)
DECLARE(hash_latin1) DECLARE(hash_bytes) DECLARE(hash_chars) DECLARE(hash_shorts) DECLARE(hash_ints)
DECLARE(equal) DECLARE(count_positive) DECLARE(inflate) DECLARE(compress) DECLARE(compress_ascii)
DECLARE(find_byte) DECLARE(find_char) DECLARE(find_latin1) DECLARE(find_utf16) DECLARE(find_latin1_in_utf16)
DECLARE(remainder) DECLARE(fma) DECLARE(fma_float) DECLARE(compress_bits) DECLARE(expand_bits) DECLARE(time)
DECLARE(sin) DECLARE(cos) DECLARE(tan) DECLARE(exp) DECLARE(log) DECLARE(pow) DECLARE(multiply)
DECLARE(sha1) DECLARE(sha256) DECLARE(sha256_plain) DECLARE(sha512) DECLARE(ghash) DECLARE(chacha20) DECLARE(poly1305)
DECLARE(crc32) DECLARE(crc32c) DECLARE(adler32) DECLARE(guarded_crc32) DECLARE(guarded_crc32c) DECLARE(guarded_adler32)
DECLARE(partition_ints) DECLARE(partition_longs) DECLARE(partition_floats) DECLARE(partition_doubles)
DECLARE(sort_ints) DECLARE(sort_longs) DECLARE(sort_floats) DECLARE(sort_doubles)

#define DECLARE_LONG(name) LONG_ROUTINE(name, void, list);
DECLARE_LONG(aes_encrypt) DECLARE_LONG(aes_decrypt) DECLARE_LONG(aes_encrypt_chained) DECLARE_LONG(aes_decrypt_chained)
DECLARE_LONG(aes_count) DECLARE_LONG(montgomery) DECLARE_LONG(encode_base64) DECLARE_LONG(decode_base64)

void jvm_survive_bus_errors(uintptr_t code_start, uintptr_t code_end, uintptr_t faulted_offset);

static int has_sha(void) {
	unsigned a, b, c, d;
	return __get_cpuid_count(7, 0, &a, &b, &c, &d) && b & bit_SHA;
}

static uint64_t call(void *routine, uint64_t x, uint64_t y) { return ((typeof(&jvm_routine_pow))routine)(x, y, 0, 0, 0); }
*/
import "C"

import (
	"sync"
	"unsafe"

	"golang.org/x/sys/cpu"

	"example.com/jvmsa/vm/internal/layout"
)

// The build fails here if a constant of routine.h is not Go's.
var _ [0]struct{} = [(C.ARRAY_LENGTH ^ layout.LengthOffset) | (C.ARRAY_ELEMENTS ^ layout.ElementsOffset)]struct{}{}

// A Routine is a C function.
type Routine struct {
	Name  string
	Entry unsafe.Pointer
	Needs Features
}

// MostArguments is how many a routine takes in registers. One that has more gets the address of a list.
const MostArguments = 5

// Call runs a routine that takes at most two arguments, and no object.
func (r *Routine) Call(x, y uint64) uint64 {
	return uint64(C.call(r.Entry, C.uint64_t(x), C.uint64_t(y)))
}

// Features are instructions that not every processor has.
type Features uint8

// The features.
const (
	AVX2 Features = 1 << iota
	AES
	CarrylessMultiply
	SHA
)

// Present returns the features of this processor.
var Present = sync.OnceValue(func() (present Features) {
	for feature, has := range map[Features]bool{
		AVX2: cpu.X86.HasAVX2, AES: cpu.X86.HasAES, CarrylessMultiply: cpu.X86.HasPCLMULQDQ, SHA: C.has_sha() != 0,
	} {
		if has {
			present |= feature
		}
	}
	return present
})

// The routines.
var (
	Move       = &Routine{"move", C.jvm_routine_move, 0}
	Mismatch   = &Routine{"mismatch", C.jvm_routine_mismatch, 0}
	HashLatin1 = &Routine{"hash_latin1", C.jvm_routine_hash_latin1, AVX2}
	HashBytes  = &Routine{"hash_bytes", C.jvm_routine_hash_bytes, AVX2}
	HashChars  = &Routine{"hash_chars", C.jvm_routine_hash_chars, AVX2}
	HashShorts = &Routine{"hash_shorts", C.jvm_routine_hash_shorts, AVX2}
	HashInts   = &Routine{"hash_ints", C.jvm_routine_hash_ints, AVX2}

	Equal             = &Routine{"equal", C.jvm_routine_equal, 0}
	CountPositive     = &Routine{"count_positive", C.jvm_routine_count_positive, 0}
	Inflate           = &Routine{"inflate", C.jvm_routine_inflate, 0}
	Compress          = &Routine{"compress", C.jvm_routine_compress, 0}
	CompressASCII     = &Routine{"compress_ascii", C.jvm_routine_compress_ascii, 0}
	FindByte          = &Routine{"find_byte", C.jvm_routine_find_byte, 0}
	FindChar          = &Routine{"find_char", C.jvm_routine_find_char, AVX2}
	FindLatin1        = &Routine{"find_latin1", C.jvm_routine_find_latin1, AVX2}
	FindUTF16         = &Routine{"find_utf16", C.jvm_routine_find_utf16, AVX2}
	FindLatin1InUTF16 = &Routine{"find_latin1_in_utf16", C.jvm_routine_find_latin1_in_utf16, AVX2}
	EncodeBase64      = &Routine{"encode_base64", C.jvm_routine_encode_base64, AVX2}
	DecodeBase64      = &Routine{"decode_base64", C.jvm_routine_decode_base64, AVX2}

	Time               = &Routine{"time", C.jvm_routine_time, 0}
	Remainder          = &Routine{"remainder", C.jvm_routine_remainder, 0}
	FusedMultiply      = &Routine{"fma", C.jvm_routine_fma, 0}
	FusedMultiplyFloat = &Routine{"fma_float", C.jvm_routine_fma_float, 0}
	CompressBits       = &Routine{"compress_bits", C.jvm_routine_compress_bits, 0}
	ExpandBits         = &Routine{"expand_bits", C.jvm_routine_expand_bits, 0}
	Multiply           = &Routine{"multiply", C.jvm_routine_multiply, 0}
	Montgomery         = &Routine{"montgomery", C.jvm_routine_montgomery, 0}

	SHA1           = &Routine{"sha1", C.jvm_routine_sha1, SHA}
	SHA256         = &Routine{"sha256", C.jvm_routine_sha256, SHA}
	PlainSHA256    = &Routine{"sha256_plain", C.jvm_routine_sha256_plain, 0}
	SHA512         = &Routine{"sha512", C.jvm_routine_sha512, 0}
	Encrypt        = &Routine{"aes_encrypt", C.jvm_routine_aes_encrypt, AES}
	Decrypt        = &Routine{"aes_decrypt", C.jvm_routine_aes_decrypt, AES}
	EncryptChained = &Routine{"aes_encrypt_chained", C.jvm_routine_aes_encrypt_chained, AES}
	DecryptChained = &Routine{"aes_decrypt_chained", C.jvm_routine_aes_decrypt_chained, AES}
	CounterMode    = &Routine{"aes_count", C.jvm_routine_aes_count, AES}
	GHASH          = &Routine{"ghash", C.jvm_routine_ghash, CarrylessMultiply}
	ChaCha20       = &Routine{"chacha20", C.jvm_routine_chacha20, AVX2}
	Poly1305       = &Routine{"poly1305", C.jvm_routine_poly1305, 0}

	CRC32   = &Routine{"crc32", C.jvm_routine_crc32, CarrylessMultiply}
	CRC32C  = &Routine{"crc32c", C.jvm_routine_crc32c, CarrylessMultiply}
	Adler32 = &Routine{"adler32", C.jvm_routine_adler32, AVX2}
)

// Math has the functions of java.lang.Math whose results may differ from StrictMath's. The interpreter
// calls them too, so that a result does not change when its method is compiled.
var Math = []*Routine{
	{"sin", C.jvm_routine_sin, 0}, {"cos", C.jvm_routine_cos, 0}, {"tan", C.jvm_routine_tan, 0},
	{"exp", C.jvm_routine_exp, 0}, {"log", C.jvm_routine_log, 0}, {"pow", C.jvm_routine_pow, 0},
}

// SortSteps partition a range of an array, and sort one of at most LongestSorted elements.
type SortSteps struct{ Partition, Short *Routine }

// LongestSorted is more than the class library leaves to an insertion sort.
const LongestSorted = C.LONGEST_SORTED

// Sorting has them by the descriptor of the elements.
var Sorting = map[byte]*SortSteps{
	'I': {
		&Routine{"partition_ints", C.jvm_routine_partition_ints, 0},
		&Routine{"sort_ints", C.jvm_routine_sort_ints, AVX2},
	},
	'J': {
		&Routine{"partition_longs", C.jvm_routine_partition_longs, 0},
		&Routine{"sort_longs", C.jvm_routine_sort_longs, AVX2},
	},
	'F': {
		&Routine{"partition_floats", C.jvm_routine_partition_floats, 0},
		&Routine{"sort_floats", C.jvm_routine_sort_floats, AVX2},
	},
	'D': {
		&Routine{"partition_doubles", C.jvm_routine_partition_doubles, 0},
		&Routine{"sort_doubles", C.jvm_routine_sort_doubles, AVX2},
	},
}

// These routines may touch a mapped file. They return Faulted if it has been truncated.
var (
	GuardedMove     = &Routine{"guarded_move", C.jvm_routine_guarded_move, 0}
	GuardedMismatch = &Routine{"guarded_mismatch", C.jvm_routine_guarded_mismatch, 0}
	GuardedFill     = &Routine{"guarded_fill", C.jvm_routine_guarded_fill, 0}
	GuardedCRC32C   = &Routine{"guarded_crc32c", C.jvm_routine_guarded_crc32c, CarrylessMultiply}
	GuardedCRC32    = &Routine{"guarded_crc32", C.jvm_routine_guarded_crc32, CarrylessMultiply}
	GuardedAdler32  = &Routine{"guarded_adler32", C.jvm_routine_guarded_adler32, AVX2}
)

// Faulted is no result of those routines otherwise.
const Faulted = C.FAULTED

// SurviveBusErrors makes an access that faults in some code set a field of the thread, and do nothing else.
func SurviveBusErrors(start, end layout.Address, faultedOffset uintptr) {
	C.jvm_survive_bus_errors(C.uintptr_t(start), C.uintptr_t(end), C.uintptr_t(faultedOffset))
}

// The clocks that Time reads.
const (
	WallClock      = C.CLOCK_REALTIME
	MonotonicClock = C.CLOCK_MONOTONIC
)
