#include <jni.h>
#include <signal.h>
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
