#include <jni.h>

JNIEXPORT jlong JNICALL Java_Handles_newGlobal(JNIEnv *env, jclass self, jobject o) {
  return (jlong)(*env)->NewGlobalRef(env, o);
}

JNIEXPORT jlong JNICALL Java_Handles_newWeak(JNIEnv *env, jclass self, jobject o) {
  return (jlong)(*env)->NewWeakGlobalRef(env, o);
}

JNIEXPORT void JNICALL Java_Handles_deleteGlobal(JNIEnv *env, jclass self, jlong handle) {
  (*env)->DeleteGlobalRef(env, (jobject)handle);
}

/* Holds a handle under a pushed frame, and enough above it to fill more than one block. */
JNIEXPORT void JNICALL Java_Handles_holdLocals(JNIEnv *env, jclass self, jobject argument, jclass outer_class, jclass local_class) {
  jobject outer = (*env)->AllocObject(env, outer_class), local = NULL;
  (*env)->PushLocalFrame(env, 64);
  for (int i = 0; i < 40; i++) local = (*env)->AllocObject(env, local_class);
  jobject deleted = (*env)->AllocObject(env, local_class);
  (*env)->DeleteLocalRef(env, deleted);
  jmethodID block = (*env)->GetStaticMethodID(env, self, "block", "(JJJJ)V");
  (*env)->CallStaticVoidMethod(env, self, block, (jlong)argument, (jlong)outer, (jlong)local, (jlong)deleted);
}
