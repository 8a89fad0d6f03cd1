#include <jni.h>
#include <stdint.h>
#include <sys/mman.h>

enum { SIZE = 1 << 20 };

/* The inaccessible memory on both sides keeps the kernel from joining the mapping to one that has been written to. */
JNIEXPORT jlong JNICALL Java_Undumped_untouched(JNIEnv *env, jclass class) {
    char *reserved = mmap(NULL, 3 * SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return (jlong)mmap(reserved + SIZE, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
}

/* Leaves the pages of a large array, with its header, out of any core. */
JNIEXPORT jint JNICALL Java_Undumped_leaveOut(JNIEnv *env, jclass class, jbyteArray array) {
    void *elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    int result = madvise((void *)((uintptr_t)elements & -4096), SIZE, MADV_DONTDUMP);
    (*env)->ReleasePrimitiveArrayCritical(env, array, elements, JNI_ABORT);
    return result;
}
