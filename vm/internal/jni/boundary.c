#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>

#include "_cgo_export.h"
#include "boundary.h"

extern char jni_thunks[] __attribute__((visibility("hidden")));

void *jni_functions[SLOTS];
void *jni_java_vm = &jni_functions[ENV_SLOTS];
__thread uintptr_t jni_current_env;

void jni_set_current_env(uintptr_t env) { jni_current_env = env; }
uintptr_t jni_get_current_env(void) { return jni_current_env; }

// This is how C++ destroys thread-local objects. It comes before the destructors of keys, with which Go lets go of the thread.
int __cxa_thread_atexit_impl(void (*)(void *), void *, void *);
extern void *__dso_handle;

#define DETACH_CURRENT_THREAD (ENV_SLOTS + 5)

void jni_detach_at_exit(void) { __cxa_thread_atexit_impl(jni_functions[DETACH_CURRENT_THREAD], &jni_java_vm, &__dso_handle); }

__attribute__((visibility("hidden"))) uint64_t jni_enter(int slot, void *arguments) {
	int saved = errno;
	uint64_t result = jniUpcall(slot, (uintptr_t)arguments, jni_current_env);
	errno = saved;
	return result;
}

// The limit leaves room for the next native method, as far as the stack is large enough for that.
uintptr_t jni_stack_limit(void) {
	const size_t room = 128 << 10;
	pthread_attr_t attributes;
	void *lowest;
	size_t size;
	if (pthread_getattr_np(pthread_self(), &attributes) != 0)
		return 1; // unknown, so never reached
	pthread_attr_getstack(&attributes, &lowest, &size);
	pthread_attr_destroy(&attributes);
	return (uintptr_t)lowest + (size / 4 < room ? size / 4 : room);
}

struct stack_arguments {
	uint64_t words[MAX_STACK_ARGUMENTS];
};

#define REGISTER_TYPES \
	uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, double, double, double, double, double, double, double, double
#define REGISTERS(i, f) i[0], i[1], i[2], i[3], i[4], i[5], f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7]

// A callee ignores the registers that it has no parameters for, a large struct
// lands where stack arguments belong, and the result is both rax and xmm0.
struct result jni_call(uintptr_t function, struct registers in, const uint64_t *stack, int count) {
	double floats[8];
	memcpy(floats, in.floats, sizeof floats);
	jni_current_env = in.integers[0];
	if (count == 0)
		return ((struct result(*)(REGISTER_TYPES))function)(REGISTERS(in.integers, floats));
	struct stack_arguments rest;
	memcpy(rest.words, stack, count * sizeof *stack);
	return ((struct result(*)(REGISTER_TYPES, struct stack_arguments))function)(REGISTERS(in.integers, floats), rest);
}

// Get<Type>Field reads without entering the VM. The counter is odd while objects
// move, so a value read between two equal, even counts is the right one.
static const volatile uint32_t *safepoint_counter;

#define HANDLE_TAG_MASK 3
#define FIELD_OFFSET_SHIFT 2
#define GET_BOOLEAN_FIELD 96

#define FAST_GETTER(name, type, index)                                                                   \
	static type name(void *env, uintptr_t handle, uintptr_t field) {                                       \
		uint32_t before = *safepoint_counter;                                                              \
		uintptr_t object = handle == 0 || before & 1 ? 0 : *(volatile uintptr_t *)(handle & ~HANDLE_TAG_MASK); \
		if (object != 0 && *safepoint_counter == before) {                                                 \
			type value = *(volatile type *)(object + (field >> FIELD_OFFSET_SHIFT));                       \
			if (*safepoint_counter == before)                                                              \
				return value;                                                                              \
		}                                                                                                  \
		void *slow = jni_thunks + THUNK_SIZE * (GET_BOOLEAN_FIELD + index);                                \
		return ((type(*)(void *, uintptr_t, uintptr_t))slow)(env, handle, field);                          \
	}

FAST_GETTER(get_boolean_field, uint8_t, 0)
FAST_GETTER(get_byte_field, int8_t, 1)
FAST_GETTER(get_char_field, uint16_t, 2)
FAST_GETTER(get_short_field, int16_t, 3)
FAST_GETTER(get_int_field, int32_t, 4)
FAST_GETTER(get_long_field, int64_t, 5)
FAST_GETTER(get_float_field, float, 6)
FAST_GETTER(get_double_field, double, 7)

static void ignore_signal(int signal) {}

void jni_initialize(uintptr_t counter) {
	safepoint_counter = (uint32_t *)counter;
	for (int slot = 0; slot < SLOTS; slot++)
		jni_functions[slot] = jni_thunks + THUNK_SIZE * slot;
	void *getters[] = {get_boolean_field, get_byte_field, get_char_field,  get_short_field,
	                   get_int_field,     get_long_field, get_float_field, get_double_field};
	memcpy(&jni_functions[GET_BOOLEAN_FIELD], getters, sizeof getters);

	// A write to a closed pipe must fail with EPIPE. Child processes would inherit SIG_IGN.
	struct sigaction action = {.sa_handler = ignore_signal, .sa_flags = SA_ONSTACK | SA_RESTART};
	sigaction(SIGPIPE, &action, NULL);
}
