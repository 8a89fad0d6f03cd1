#include <jni.h>
#include <stdlib.h>
#include <string.h>

JNIEXPORT jobject JNICALL Java_Unmanaged_wrap(JNIEnv *env, jclass class, jint size) {
    return (*env)->NewDirectByteBuffer(env, memset(malloc(size), 1, size), size);
}
