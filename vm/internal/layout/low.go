package layout

/*
#include <stdint.h>
#include <sys/mman.h>

#define METASPACE_SIZE (640 << 20)
#define CODE_CACHE_SIZE (192 << 20)

static void *low_memory;

// This runs before Go's runtime, which puts its heap at a random address, and now and then at this one.
__attribute__((constructor)) static void reserve_low_memory(void) {
	size_t size = METASPACE_SIZE + CODE_CACHE_SIZE;
	low_memory = mmap(0, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_32BIT, -1, 0);
	madvise(low_memory, size, MADV_DONTDUMP);
}

static uintptr_t low_memory_start(void) { return low_memory == MAP_FAILED ? 0 : (uintptr_t)low_memory; }
*/
import "C"

// The metaspace lies below 2 GB, so that an object header, an instruction of the
// interpreter and an x86 operand can each hold a pointer into it in 32 bits. So
// does the code cache, which makes every call in it a near one.
const (
	MetaspaceSize = C.METASPACE_SIZE
	codeCacheSize = C.CODE_CACHE_SIZE
)

func lowRegion(offset, size int) Region {
	start := Address(C.low_memory_start())
	if start == 0 {
		panic("cannot reserve address space below 2 GB for classes and code; check `ulimit -v`")
	}
	return newRegion(start.Plus(offset), size)
}

// CodeCacheRegion returns the address space that is set aside for compiled code.
func CodeCacheRegion() Region { return lowRegion(MetaspaceSize, codeCacheSize) }
