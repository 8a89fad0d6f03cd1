/* A C program with a JVM inside. Its arguments are the path of libjvm, one option, and the main class.
   With one more, the JVM gets a thread of its own, and the program's first thread ends. */
#include <dlfcn.h>
#include <jni.h>
#include <pthread.h>
#include <stdlib.h>

static void *embed(void *arguments) {
  char **argv = arguments;
  jint (*create)(JavaVM **, JNIEnv **, JavaVMInitArgs *) = dlsym(dlopen(argv[1], RTLD_NOW), "JNI_CreateJavaVM");
  JavaVMOption option = {argv[2], NULL};
  JavaVMInitArgs args = {JNI_VERSION_1_8, 1, &option, JNI_FALSE};
  JavaVM *vm;
  JNIEnv *env;
  if (create == NULL || create(&vm, &env, &args) != JNI_OK) exit(1);
  jclass main_class = (*env)->FindClass(env, argv[3]);
  (*env)->CallStaticVoidMethod(env, main_class, (*env)->GetStaticMethodID(env, main_class, "main", "([Ljava/lang/String;)V"), NULL);
  exit(0);
}

int main(int argc, char **argv) {
  pthread_t other;
  if (argc <= 4) embed(argv);
  if (pthread_create(&other, NULL, embed, argv) != 0) return 1;
  pthread_exit(NULL);
}
