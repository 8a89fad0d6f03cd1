#include <jni.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCKS = 20000, SIZE = 8000, LARGE = 40 << 20 };

static char *blocks[BLOCKS + 1];

// Frees every other block, so that none can be given back to the kernel. The last has a mapping of its own.
JNIEXPORT void JNICALL Java_Native_fragment(JNIEnv *env, jclass class) {
    for (int i = 0; i <= BLOCKS; i++) {
        size_t size = i < BLOCKS ? SIZE : LARGE;
        blocks[i] = memset(malloc(size), 1, size);
    }
    for (int i = 0; i < BLOCKS; i += 2) free(blocks[i]);
}

JNIEXPORT jlongArray JNICALL Java_Native_mallinfo(JNIEnv *env, jclass class) {
    struct mallinfo2 info = mallinfo2();
    jlong figures[] = {info.uordblks + info.hblkhd, info.fordblks};
    jlongArray result = (*env)->NewLongArray(env, 2);
    (*env)->SetLongArrayRegion(env, result, 0, 2, figures);
    return result;
}
