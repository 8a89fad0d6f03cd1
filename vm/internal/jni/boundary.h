// The C side of the boundary between Java and native code.
#pragma once

// The JNI function table comes first, then JavaVM's, then the VM's own entries.
#define ENV_SLOTS 236
#define VM_SLOTS 8
#define SLOT_NOT_PROVIDED (ENV_SLOTS + VM_SLOTS)
#define SLOT_LOAD_FAILED (SLOT_NOT_PROVIDED + 1)
#define SLOTS (SLOT_LOAD_FAILED + 1)
#define THUNK_SIZE 16

#ifndef __ASSEMBLER__
#include <stdint.h>

#define MAX_STACK_ARGUMENTS 256

struct registers {
	uint64_t integers[6];
	uint64_t floats[8];
};

struct result {
	uint64_t integer;
	double real;
};

extern void *jni_functions[SLOTS];
extern void *jni_java_vm;
extern __thread uintptr_t jni_current_env;

void jni_initialize(uintptr_t safepoint_counter);
struct result jni_call(uintptr_t function, struct registers in, const uint64_t *stack, int count);
uintptr_t jni_stack_limit(void);
void jni_set_current_env(uintptr_t env);
uintptr_t jni_get_current_env(void);
void jni_detach_at_exit(void);
#endif
