#define _GNU_SOURCE
#include <jni.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

/* The parent of a vfork sleeps, beyond the reach of ptrace, until its child ends. */
JNIEXPORT void JNICALL Java_Awkward_sleepUninterruptibly(JNIEnv *env, jclass self) {
  if (vfork() == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    pause();
    _exit(0);
  }
}

enum { PAGE = 4096, GUARD_INSTALL = 102 };

/* Maps three pages of sevens. The last is past the end of its file, or else the middle one is a guard, where the kernel has those. */
JNIEXPORT jlong JNICALL Java_Awkward_mapWithHole(JNIEnv *env, jclass self, jboolean of_file) {
  int file = of_file ? memfd_create("short", 0) : -1;
  if (of_file && ftruncate(file, 2 * PAGE) != 0) return 0;
  char *pages = mmap(NULL, 3 * PAGE, PROT_READ | PROT_WRITE, of_file ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS, file, 0);
  memset(pages, 7, (of_file ? 2 : 3) * PAGE);
  if (!of_file) madvise(pages + PAGE, PAGE, GUARD_INSTALL);
  return (jlong)pages;
}

/* Maps a page of a new file. All such files have one name. */
JNIEXPORT jlong JNICALL Java_Awkward_mapTwin(JNIEnv *env, jclass self, jint filling) {
  int file = memfd_create("twin", 0);
  if (ftruncate(file, PAGE) != 0) return 0;
  return (jlong)memset(mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0), filling, PAGE);
}
