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

// copy_references moves whole words, since other threads may be reading them.
static void copy_references(volatile uintptr_t *to, const uintptr_t *from, int32_t count) {
	if ((uintptr_t)to - (uintptr_t)from >= 8 * (size_t)count)
		for (int32_t i = 0; i < count; i++)
			to[i] = from[i];
	else
		for (int32_t i = count - 1; i >= 0; i--)
			to[i] = from[i];
	for (uintptr_t card = (uintptr_t)to >> CARD_SHIFT; card << CARD_SHIFT < (uintptr_t)(to + count); card++)
		AT(uint8_t, L.card_base, card) = DIRTY_CARD;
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
	void *first = (void *)(source + ELEMENTS + ((size_t)from << shift)), *destination = (void *)(target + ELEMENTS + ((size_t)to << shift));
	if ((uint8_t)(helper >> 8) != OBJECT_TYPE) {
		memmove(destination, first, (size_t)count << shift);
		return done(0);
	}
	if (source_klass != target_klass && !is_subtype(source_klass, target_klass)) {
		// Each element is read once, in case another thread replaces it. Copying a prefix twice is harmless.
		for (int32_t i = 0; i < count; i++) {
			uintptr_t element = ((volatile uintptr_t *)first)[i];
			if (element && !is_subtype(klass_of(element), AT(uintptr_t, target_klass, L.element)))
				return not_done;
			copy_references((uintptr_t *)destination + i, &element, 1);
		}
		return done(0);
	}
	copy_references(destination, first, count);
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
		AT(uintptr_t, array, ELEMENTS + 8 * i) = new_arrays(thread, AT(uintptr_t, klass, L.element), lengths + 1, dimensions - 1);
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
