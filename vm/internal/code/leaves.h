#pragma once

#include <stdint.h>

// Where the leaves find things. Go fills this in from package layout.
struct leaf_layout {
	uintptr_t card_base;
	int32_t layout_helper, check_offset, secondary, element, mirror, super;
	int32_t mirror_klass, mirror_array_klass, tlab_top, tlab_end;
	uintptr_t cloneable;
};

extern struct leaf_layout jvm_leaf_layout;

// A leaf does a native method's common case on the Java stack, without leaving
// compiled code. If it is not done, it has changed nothing and the Go native runs.
struct leaf_result {
	uintptr_t value, done;
};

typedef struct leaf_result leaf(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t thread);

leaf jvm_leaf_arraycopy, jvm_leaf_hash, jvm_leaf_clone, jvm_leaf_new_array;
leaf jvm_leaf_is_instance, jvm_leaf_is_assignable, jvm_leaf_superclass;
