#pragma once

#include <stdint.h>

// These are constants for speed. Go compares them with its own; see native.go.
enum { KLASS = 8, LENGTH = 12, ELEMENTS = 16, UNLOCKED = 1, HAS_MONITOR = 2, HASH_SHIFT = 11 };
enum { NARROW_SHIFT = 3, CARD_SHIFT = 9, DIRTY_CARD = 1, OBJECT_TYPE = 12 };

// Where the leaves find things. Go fills this in from package layout.
struct leaf_layout {
	uintptr_t card_base;
	int32_t layout_helper, check_offset, secondary, element, mirror, super;
	int32_t mirror_klass, mirror_array_klass, tlab_top, tlab_end, hash_state, arguments;
	uintptr_t cloneable;
	_Bool narrow;
};

extern struct leaf_layout jvm_leaf_layout;

// A leaf does a native method's common case on the Java stack, without leaving
// compiled code. If it is not done, it has changed nothing and the Go native runs.
struct leaf_result {
	uintptr_t value, done;
};

#define LEAF(name, a, b, c, d, e) \
	struct leaf_result jvm_leaf_##name(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e, uintptr_t thread)

LEAF(arraycopy, a, b, c, d, e);
LEAF(hash, a, b, c, d, e);
LEAF(clone, a, b, c, d, e);
LEAF(new_array, a, b, c, d, e);
LEAF(is_instance, a, b, c, d, e);
LEAF(is_assignable, a, b, c, d, e);
LEAF(superclass, a, b, c, d, e);

uintptr_t jvm_new_arrays(uintptr_t thread, uintptr_t klass, uintptr_t dimensions);
