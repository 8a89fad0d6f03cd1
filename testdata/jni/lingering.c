#include <jni.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <unistd.h>

static JavaVM *vm;
static sem_t attached;

static void *callbacks(void *ends) {
  JNIEnv *env;
  JavaVMAttachArgs args = {JNI_VERSION_1_8, "callbacks", NULL};
  (*vm)->AttachCurrentThread(vm, (void **)&env, &args);
  sem_post(&attached);
  while (!ends) pause();
  return NULL;
}

JNIEXPORT void JNICALL Java_Lingering_attach(JNIEnv *env, jclass self, jboolean ends) {
  pthread_t thread;
  (*env)->GetJavaVM(env, &vm);
  sem_init(&attached, 0, 0);
  pthread_create(&thread, NULL, callbacks, ends ? &thread : NULL);
  sem_wait(&attached);
  if (ends) pthread_join(thread, NULL);
}

static pthread_mutex_t mutexes[2] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};

static void flush_journal(void) {
  pthread_mutex_lock(&mutexes[0]);
  pthread_mutex_unlock(&mutexes[0]);
}

JNIEXPORT void JNICALL Java_Lingering_flushAtExit(JNIEnv *env, jclass self) {
  pthread_mutex_lock(&mutexes[0]);
  atexit(flush_journal);
}

JNIEXPORT void JNICALL Java_Lingering_encrypt(JNIEnv *env, jclass self, jbyteArray data) {
  (*env)->GetPrimitiveArrayCritical(env, data, NULL);
  for (;;) sleep(3600);
}

static _Atomic int holding;

JNIEXPORT void JNICALL Java_Lingering_lockNatively(JNIEnv *env, jclass self, jint first, jint second) {
  pthread_mutex_lock(&mutexes[first]);
  for (holding++; holding < 2;) usleep(1000);
  pthread_mutex_lock(&mutexes[second]);
}
