// What profilers, deep recursions and tight limits do to a JVM.
#include <jni.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

static volatile long samples;

static void sample(int number) {
    volatile char frames[8 << 10];
    memset((char *)frames, number, sizeof frames);
    samples++;
}

JNIEXPORT void JNICALL Java_Hazards_profile(JNIEnv *env, jclass class) {
    struct sigaction action = {.sa_handler = sample, .sa_flags = SA_RESTART};
    sigaction(SIGPROF, &action, NULL);
    signal(SIGVTALRM, sample);
    struct itimerval often = {{0, 500}, {0, 500}};
    setitimer(ITIMER_PROF, &often, NULL);
    setitimer(ITIMER_VIRTUAL, &often, NULL);
}

JNIEXPORT jlong JNICALL Java_Hazards_samples(JNIEnv *env, jclass class) { return samples; }

JNIEXPORT jint JNICALL Java_Hazards_useStack(JNIEnv *env, jclass class, jint kilobytes) {
    volatile char room[1000];
    room[0] = 1;
    return kilobytes == 0 ? 0 : Java_Hazards_useStack(env, class, kilobytes - 1) + room[0];
}

JNIEXPORT void JNICALL Java_Hazards_allowThreads(JNIEnv *env, jclass class, jboolean allowed) {
    struct rlimit limit;
    if (getuid() == 0 && setuid(65534) != 0) // root has no limit
        (*env)->FatalError(env, "setuid");
    getrlimit(RLIMIT_NPROC, &limit);
    limit.rlim_cur = allowed ? limit.rlim_max : 1;
    setrlimit(RLIMIT_NPROC, &limit);
}

JNIEXPORT jint JNICALL Java_Hazards_field(JNIEnv *env, jclass class, jobject object, jstring name, jboolean is_static) {
    const char *text = (*env)->GetStringUTFChars(env, name, NULL);
    jclass holder = (*env)->GetObjectClass(env, object);
    jfieldID id = (is_static ? (*env)->GetStaticFieldID : (*env)->GetFieldID)(env, holder, text, "I");
    return id == NULL ? 0 : is_static ? (*env)->GetStaticIntField(env, holder, id) : (*env)->GetIntField(env, object, id);
}

JNIEXPORT jclass JNICALL Java_Hazards_find(JNIEnv *env, jclass class, jstring name) {
    return (*env)->FindClass(env, (*env)->GetStringUTFChars(env, name, NULL));
}

static volatile int holding, releasing;

JNIEXPORT void JNICALL Java_Hazards_hold(JNIEnv *env, jclass class, jbyteArray array) {
    jbyte *elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    for (holding = 1; !releasing;)
        usleep(1000);
    elements[0]++;
    holding = releasing = 0;
    (*env)->ReleasePrimitiveArrayCritical(env, array, elements, 0);
}

JNIEXPORT jboolean JNICALL Java_Hazards_isHolding(JNIEnv *env, jclass class) { return holding; }
JNIEXPORT void JNICALL Java_Hazards_release(JNIEnv *env, jclass class) { releasing = 1; }
