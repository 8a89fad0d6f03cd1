/* A C program with a JVM inside. Its arguments are the path of libjvm, one option, and the main class. */
#include <dlfcn.h>
#include <jni.h>
#include <stddef.h>

int main(int argc, char **argv) {
  jint (*create)(JavaVM **, JNIEnv **, JavaVMInitArgs *) = dlsym(dlopen(argv[1], RTLD_NOW), "JNI_CreateJavaVM");
  JavaVMOption option = {argv[2], NULL};
  JavaVMInitArgs args = {JNI_VERSION_1_8, 1, &option, JNI_FALSE};
  JavaVM *vm;
  JNIEnv *env;
  if (create == NULL || create(&vm, &env, &args) != JNI_OK) return 1;
  jclass main_class = (*env)->FindClass(env, argv[3]);
  (*env)->CallStaticVoidMethod(env, main_class, (*env)->GetStaticMethodID(env, main_class, "main", "([Ljava/lang/String;)V"), NULL);
  return 0;
}
