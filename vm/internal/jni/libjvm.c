// What the JDK's C libraries import from libjvm.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "boundary.h"

static uintptr_t report(int slot, const char *first, const char *second) {
	return ((uintptr_t(*)(uintptr_t, const char *, const char *))jni_functions[slot])(jni_current_env, first, second);
}

void *JVM_LoadLibrary(const char *name, uint8_t throw_on_failure) {
	void *library = dlopen(name, RTLD_LAZY);
	if (library == NULL && throw_on_failure)
		report(SLOT_LOAD_FAILED, name, dlerror());
	return library;
}

void JVM_UnloadLibrary(void *library) { dlclose(library); }
void *JVM_FindLibraryEntry(void *library, const char *name) { return dlsym(library, name); }
void *JVM_LoadZipLibrary(void) { return dlopen("libzip.so", RTLD_LAZY); }
uint8_t JVM_IsStaticallyLinked(void) { return 0; }
char *JVM_NativePath(char *path) { return path; }

uint8_t JVM_IsSupportedJNIVersion(int32_t version) {
	static const int32_t known[] = {0x10001, 0x10002, 0x10004, 0x10006,  0x10008,  0x90000,
	                                0xa0000, 0x130000, 0x140000, 0x150000, 0x180000};
	for (size_t i = 0; i < sizeof known / sizeof *known; i++)
		if (known[i] == version)
			return 1;
	return 0;
}

int64_t JVM_NanoTime(void *env, void *class) {
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000 + now.tv_nsec;
}

void *JVM_RawMonitorCreate(void) {
	pthread_mutex_t *mutex = malloc(sizeof *mutex);
	if (mutex != NULL)
		pthread_mutex_init(mutex, NULL);
	return mutex;
}

void JVM_RawMonitorDestroy(void *mutex) { free(mutex); }
int32_t JVM_RawMonitorEnter(void *mutex) { return pthread_mutex_lock(mutex); }
void JVM_RawMonitorExit(void *mutex) { pthread_mutex_unlock(mutex); }

int jio_vfprintf(FILE *file, const char *format, va_list arguments) { return vfprintf(file, format, arguments); }

int jio_vsnprintf(char *buffer, size_t size, const char *format, va_list arguments) {
	int length = (intptr_t)size > 0 ? vsnprintf(buffer, size, format, arguments) : -1;
	return (size_t)length < size ? length : -1;
}

int32_t JNI_GetCreatedJavaVMs(void **vms, int32_t capacity, int32_t *count) {
	if (capacity > 0)
		vms[0] = &jni_java_vm;
	if (count != NULL)
		*count = 1;
	return 0;
}

static int32_t management_version(void) { return 0x20040000; }
static uintptr_t management_missing(void) { return report(SLOT_NOT_PROVIDED, "this part of java.lang.management", NULL); }

// The management natives that the VM has are bound by name, and never come through this table.
void *JVM_GetManagement(int32_t version) {
	static void *const functions[64] = {[0 ... 1] = management_missing, [2] = management_version, [3 ... 63] = management_missing};
	return (void *)functions;
}

// The libraries only forward Java natives to these, and the VM binds those
// natives itself. The symbols must exist for the libraries to load.
#define BYPASSED(name) \
	uintptr_t JVM_##name(void) { return report(SLOT_NOT_PROVIDED, "JVM_" #name, NULL); }
#include "bypassed.h"
