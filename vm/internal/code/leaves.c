#include <stdbool.h>
#include <string.h>

#include "leaves.h"

struct leaf_layout jvm_leaf_layout;

#define L jvm_leaf_layout
#define AT(type, base, offset) (*(type *)((base) + (offset)))

static const struct leaf_result not_done;

static struct leaf_result done(uintptr_t value) { return (struct leaf_result){value, 1}; }
static uintptr_t klass_of(uintptr_t object) { return AT(uint32_t, object, KLASS); }
static int32_t helper_of(uintptr_t klass) { return AT(int32_t, klass, L.layout_helper); }
static uintptr_t mirrored(uintptr_t mirror) { return AT(uintptr_t, mirror, L.mirror_klass); }
static size_t array_size(int32_t helper, int32_t length) { return (ELEMENTS + ((size_t)length << (helper & 3)) + 7) & ~(size_t)7; }

static bool is_subtype(uintptr_t klass, uintptr_t super) {
	if (AT(uintptr_t, klass, AT(uint32_t, super, L.check_offset)) == super)
		return true;
	uintptr_t list = AT(uintptr_t, klass, L.secondary);
	for (int32_t i = AT(int32_t, list, 0); i > 0; i--)
		if (AT(uintptr_t, list, 8 * i) == super)
			return true;
	return false;
}

static uintptr_t allocate(uintptr_t thread, size_t size) {
	uintptr_t object = AT(uintptr_t, thread, L.tlab_top);
	if (object + size > AT(uintptr_t, thread, L.tlab_end))
		return 0;
	AT(uintptr_t, thread, L.tlab_top) = object + size;
	AT(uintptr_t, object, 0) = UNLOCKED;
	return object;
}

static uintptr_t load_reference(uintptr_t slots, int32_t i) {
	return L.narrow ? (uintptr_t)((volatile uint32_t *)slots)[i] << NARROW_SHIFT : ((volatile uintptr_t *)slots)[i];
}

static void store_reference(uintptr_t slots, int32_t i, uintptr_t object) {
	if (L.narrow)
		((uint32_t *)slots)[i] = object >> NARROW_SHIFT;
	else
		((uintptr_t *)slots)[i] = object;
}

static void mark_cards(uintptr_t start, size_t size) {
	for (uintptr_t card = start >> CARD_SHIFT; card << CARD_SHIFT < start + size; card++)
		AT(uint8_t, L.card_base, card) = DIRTY_CARD;
}

typedef uint32_t __attribute__((vector_size(16), aligned(4))) several_references;

// copy_references never splits a reference, since other threads may be reading them. memmove does not promise that.
static void copy_references(uintptr_t to, uintptr_t from, size_t size) {
#define MOVE(type, offset) (AT(volatile type, to, offset) = AT(type, from, offset))
	size_t whole = size & ~(size_t)15;
	if (to - from >= size) {
		for (size_t i = 0; i < whole; i += 16)
			MOVE(several_references, i);
		if (size & 8)
			MOVE(uint64_t, whole);
		if (size & 4)
			MOVE(uint32_t, size - 4);
	} else {
		if (size & 4)
			MOVE(uint32_t, size - 4);
		if (size & 8)
			MOVE(uint64_t, whole);
		for (size_t i = whole; i > 0; i -= 16)
			MOVE(several_references, i - 16);
	}
	mark_cards(to, size);
}

LEAF(arraycopy, source, source_index, target, target_index, length) {
	int32_t from = source_index, to = target_index, count = length;
	if (!source || !target || (from | to | count) < 0)
		return not_done;
	uintptr_t source_klass = klass_of(source), target_klass = klass_of(target);
	int32_t helper = helper_of(source_klass);
	if (helper >= 0 || helper != helper_of(target_klass) || count > AT(int32_t, source, LENGTH) - from || count > AT(int32_t, target, LENGTH) - to)
		return not_done;
	int shift = helper & 3;
	uintptr_t first = source + ELEMENTS + ((size_t)from << shift), destination = target + ELEMENTS + ((size_t)to << shift);
	size_t size = (size_t)count << shift;
	if ((uint8_t)(helper >> 8) != OBJECT_TYPE) {
		memmove((void *)destination, (void *)first, size);
		return done(0);
	}
	if (source_klass != target_klass && !is_subtype(source_klass, target_klass)) {
		// Each element is read once, in case another thread replaces it. Copying a prefix twice is harmless.
		mark_cards(destination, size);
		for (int32_t i = 0; i < count; i++) {
			uintptr_t element = load_reference(first, i);
			if (element && !is_subtype(klass_of(element), AT(uintptr_t, target_klass, L.element)))
				return not_done;
			store_reference(destination, i, element);
		}
		return done(0);
	}
	copy_references(destination, first, size);
	return done(0);
}

LEAF(hash, object, b, c, d, e) {
	if (!object)
		return done(0);
	uintptr_t *word = (uintptr_t *)object, mark = *(volatile uintptr_t *)word;
	if (mark & HAS_MONITOR)
		word = (uintptr_t *)(mark - HAS_MONITOR), mark = *(volatile uintptr_t *)word;
	uint32_t hash = mark >> HASH_SHIFT & INT32_MAX;
	if (hash)
		return done(hash);
	uint32_t *state = &AT(uint32_t, thread, L.hash_state); // as in thread.Hash
	*state ^= *state << 13, *state ^= *state >> 17, *state ^= *state << 5;
	hash = *state & INT32_MAX;
	return hash && __sync_bool_compare_and_swap(word, mark, mark | (uintptr_t)hash << HASH_SHIFT) ? done(hash) : not_done;
}

LEAF(clone, object, b, c, d, e) {
	uintptr_t klass = klass_of(object);
	int32_t helper = helper_of(klass);
	// An odd size is that of a finalizable class. The kind follows the helper, and is 0 for a plain one.
	if (helper > 0 && (helper & 1 || AT(uint16_t, klass, L.layout_helper + 4) || !is_subtype(klass, L.cloneable)))
		return not_done;
	size_t size = helper > 0 ? (size_t)helper : array_size(helper, AT(int32_t, object, LENGTH));
	uintptr_t copy = allocate(thread, size);
	if (!copy)
		return not_done;
	memcpy((void *)(copy + KLASS), (void *)(object + KLASS), size - KLASS);
	return done(copy);
}

LEAF(new_array, component, count, c, d, e) {
	int32_t length = count;
	uintptr_t klass = component ? AT(uintptr_t, component, L.mirror_array_klass) : 0;
	uintptr_t array = klass && length >= 0 ? allocate(thread, array_size(helper_of(klass), length)) : 0;
	if (!array)
		return not_done;
	AT(uint32_t, array, KLASS) = klass;
	AT(int32_t, array, LENGTH) = length;
	return done(array);
}

static uintptr_t new_arrays(uintptr_t thread, uintptr_t klass, const uint64_t *lengths, uintptr_t dimensions) {
	int32_t length = lengths[0];
	uintptr_t array = allocate(thread, array_size(helper_of(klass), length));
	AT(uint32_t, array, KLASS) = klass;
	AT(int32_t, array, LENGTH) = length;
	for (int32_t i = 0; dimensions > 1 && i < length; i++)
		store_reference(array + ELEMENTS, i, new_arrays(thread, AT(uintptr_t, klass, L.element), lengths + 1, dimensions - 1));
	return array;
}

// jvm_new_arrays is multianewarray, with the lengths in the thread's arguments. It gives 0 unless all fits in the TLAB.
uintptr_t jvm_new_arrays(uintptr_t thread, uintptr_t klass, uintptr_t dimensions) {
	enum { MOST_DIMENSIONS = 8 };
	const uint64_t *lengths = &AT(uint64_t, thread, L.arguments);
	size_t room = AT(uintptr_t, thread, L.tlab_end) - AT(uintptr_t, thread, L.tlab_top), arrays = 1, size = 0;
	for (uintptr_t i = 0, k = klass; i < dimensions; i++) {
		int32_t length = lengths[i];
		if (length < 0 || i == MOST_DIMENSIONS || (size += arrays * array_size(helper_of(k), length)) > room)
			return 0;
		if (i + 1 < dimensions)
			arrays *= length, k = AT(uintptr_t, k, L.element);
	}
	return new_arrays(thread, klass, lengths, dimensions);
}

LEAF(is_instance, mirror, object, c, d, e) { return done(object && mirrored(mirror) && is_subtype(klass_of(object), mirrored(mirror))); }

LEAF(is_assignable, mirror, other, c, d, e) {
	if (!other)
		return not_done;
	return done(mirror == other || (mirrored(mirror) && mirrored(other) && is_subtype(mirrored(other), mirrored(mirror))));
}

LEAF(superclass, mirror, b, c, d, e) {
	uintptr_t klass = mirrored(mirror), super = klass ? AT(uintptr_t, klass, L.super) : 0;
	// A direct subclass of Object may be an interface, which has no superclass.
	if (!super || (!AT(uintptr_t, super, L.super) && helper_of(klass) & 1))
		return not_done;
	return done(*AT(uintptr_t *, super, L.mirror));
}
