// The native methods of Crash.java.
#include <assert.h>
#include <jni.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define SEPARATE __attribute__((noinline))

static volatile int sink;
static int *volatile wild = (int *)0x10;
static void (*volatile missing)(void);
static void *volatile block;

static inline __attribute__((always_inline)) void poke(int *where) { *where = 42; }

SEPARATE static void store(void) {
  poke(wild);
  sink++;
}

SEPARATE static int recurse(int depth) {
  volatile char padding[256];
  padding[0] = depth;
  return sink < 0 ? 0 : recurse(depth + 1) + padding[0];
}

SEPARATE static void free_twice(void) {
  block = malloc(24);
  free(block);
  free(block);
  sink++;
}

static void read_cut_file(void) {
  FILE *file = fopen("mapped", "w+");
  sink = *(volatile char *)mmap(NULL, 4096, PROT_READ, MAP_SHARED, fileno(file), 0);
}

JNIEXPORT void JNICALL Java_Crash_die(JNIEnv *env, jclass class, jstring name) {
  const char *way = (*env)->GetStringUTFChars(env, name, NULL);
  if (!strcmp(way, "store")) store();
  if (!strcmp(way, "call")) missing();
  if (!strcmp(way, "overflow")) recurse(0);
  if (!strcmp(way, "free")) free_twice();
  if (!strcmp(way, "mapped")) read_cut_file();
  if (!strcmp(way, "hang")) pause();
  assert(strcmp(way, "assert"));
  sink++;
}

JNIEXPORT void JNICALL Java_Crash_enter(JNIEnv *env, jclass class, jstring way) {
  (*env)->CallStaticVoidMethod(env, class, (*env)->GetStaticMethodID(env, class, "callback", "(Ljava/lang/String;)V"), way);
  sink++;
}
