#include <jni.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(,) __VA_ARGS__)
#define ALL "(ZBCSIJFDLjava/lang/Object;)Ljava/lang/String;"

static JavaVM *vm;
static jclass natives;

static void say_string(JNIEnv *env, jstring text) {
	JNI(CallStaticVoidMethod, natives, JNI(GetStaticMethodID, natives, "say", "(Ljava/lang/String;)V"), text);
}

#define SAY(...) do { char line[200]; snprintf(line, sizeof line, __VA_ARGS__); say_string(env, JNI(NewStringUTF, line)); } while (0)

static void say_pending(JNIEnv *env) {
	jthrowable thrown = JNI(ExceptionOccurred);
	JNI(ExceptionClear);
	say_string(env, JNI(CallObjectMethod, thrown, JNI(GetMethodID, JNI(GetObjectClass, thrown), "toString", "()Ljava/lang/String;")));
}

static jint twice(JNIEnv *env, jclass class, jint x) { return 2 * x; }

jint JNI_OnLoad(JavaVM *loaded, void *reserved) {
	JNIEnv *env;
	vm = loaded;
	(*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_21);
	natives = JNI(NewGlobalRef, JNI(FindClass, "Natives"));
	JNI(RegisterNatives, natives, &(JNINativeMethod){"registered", "(I)I", twice}, 1);
	return JNI(GetVersion);
}

jdouble Java_Natives_spill(JNIEnv *env, jclass class, jint a, jdouble b, jlong c, jfloat d, jbyte e, jdouble f, jshort g, jdouble h, jchar i,
		jdouble j, jobject k, jdouble l, jboolean m, jdouble n, jlong o, jdouble p, jfloat q, jdouble r) {
	double all[] = {a, b, c, d, e, f, g, h, i, j, JNI(GetStringLength, k), l, m, n, o, p, q, r}, sum = 0;
	for (int x = 0; x < 18; x++)
		sum = 2 * sum + all[x];
	return sum;
}

jbyte Java_Natives_over_1loaded__I(JNIEnv *env, jclass class, jint x) { return x; }
jboolean Java_Natives_over_1loaded___3Ljava_lang_String_2(JNIEnv *env, jclass class, jobject x) { return 2; }

#define DOUBLE_FIELD(Type, name, descriptor) do { \
	jfieldID id = JNI(GetFieldID, natives, name, descriptor); \
	JNI(Set##Type##Field, self, id, JNI(Get##Type##Field, self, id) + JNI(Get##Type##Field, weak, id)); } while (0)

void Java_Natives_fields(JNIEnv *env, jobject self) {
	jweak weak = JNI(NewWeakGlobalRef, self);
	DOUBLE_FIELD(Boolean, "z", "Z"); DOUBLE_FIELD(Byte, "b", "B"); DOUBLE_FIELD(Char, "c", "C"); DOUBLE_FIELD(Short, "s", "S");
	DOUBLE_FIELD(Int, "i", "I"); DOUBLE_FIELD(Long, "j", "J"); DOUBLE_FIELD(Float, "f", "F"); DOUBLE_FIELD(Double, "d", "D");
	jfieldID l = JNI(GetFieldID, natives, "l", "Ljava/lang/Object;"), counter = JNI(GetStaticFieldID, natives, "counter", "J");
	say_string(env, JNI(GetObjectField, self, l));
	JNI(SetObjectField, self, l, natives);
	JNI(SetStaticLongField, natives, counter, JNI(GetStaticLongField, natives, counter) + 1);
	SAY("%d %d", JNI(MonitorEnter, self), JNI(MonitorExit, self));
}

jlong Java_Natives_readWhileMoving(JNIEnv *env, jobject self, jint rounds) {
	jfieldID id = JNI(GetFieldID, natives, "j", "J");
	jobject global = JNI(NewGlobalRef, self);
	jlong sum = 0;
	while (rounds--)
		sum += JNI(GetLongField, rounds & 1 ? self : global, id);
	JNI(DeleteGlobalRef, global);
	return sum;
}

static jobject call_with_list(JNIEnv *env, jobject receiver, jmethodID method, ...) {
	va_list list;
	va_start(list, method);
	jobject result = JNI(CallNonvirtualObjectMethodV, receiver, natives, method, list);
	va_end(list);
	return result;
}

void Java_Natives_calls(JNIEnv *env, jclass class, jobject sub) {
	jmethodID all = JNI(GetMethodID, class, "all", ALL);
	jobject base = JNI(NewObject, class, JNI(GetMethodID, class, "<init>", "(FJ)V"), 2.5f, (jlong)3);
	jvalue values[] = {{.z = 1}, {.b = -1}, {.c = 65535}, {.s = -2}, {.i = 3}, {.j = -4}, {.f = 5.5f}, {.d = 6.5}, {.l = NULL}};
	say_string(env, JNI(CallObjectMethodA, base, all, values));
	say_string(env, JNI(CallObjectMethodA, sub, all, values));
	say_string(env, JNI(CallObjectMethod, base, all, 1, -1, 65535, -2, 3, (jlong)-4, 5.5f, 6.5, class));
	say_string(env, call_with_list(env, sub, all, 0, 1, 2, 3, 4, (jlong)5, 6.5f, 7.5, class));
	SAY("%g", JNI(CallStaticFloatMethod, class, JNI(GetStaticMethodID, class, "half", "(F)F"), 5.0f));
	SAY("%d", JNI(GetIntField, JNI(AllocObject, class), JNI(GetFieldID, class, "i", "I")));
}

jstring Java_Natives_strings(JNIEnv *env, jclass class, jstring text) {
	const char *utf = JNI(GetStringUTFChars, text, NULL);
	char region[8];
	JNI(GetStringUTFRegion, text, 1, 2, region);
	SAY("%d %d %ld %x %x", JNI(GetStringLength, text), JNI(GetStringUTFLength, text), (long)JNI(GetStringUTFLengthAsLong, text), region[0] & 255, region[4] & 255);
	const jchar *units = JNI(GetStringChars, JNI(NewStringUTF, utf), NULL);
	JNI(ReleaseStringUTFChars, text, utf);
	return JNI(NewString, units + 1, 4);
}

jintArray Java_Natives_arrays(JNIEnv *env, jclass class, jintArray numbers) {
	jint *elements = JNI(GetIntArrayElements, numbers, NULL), region[2];
	elements[0] = 10;
	JNI(ReleaseIntArrayElements, numbers, elements, JNI_COMMIT);
	elements[1] = 20;
	JNI(ReleaseIntArrayElements, numbers, elements, JNI_ABORT);
	jintArray result = JNI(NewIntArray, JNI(GetArrayLength, numbers));
	JNI(GetIntArrayRegion, numbers, 0, 2, region);
	JNI(SetIntArrayRegion, result, 2, 2, region);
	jint *from = JNI(GetPrimitiveArrayCritical, numbers, NULL), *to = JNI(GetPrimitiveArrayCritical, result, NULL);
	to[0] = from[3];
	JNI(ReleasePrimitiveArrayCritical, result, to, 0);
	JNI(ReleasePrimitiveArrayCritical, numbers, from, JNI_ABORT);
	return result;
}

void Java_Natives_handles(JNIEnv *env, jclass class, jobject kept) {
	jobject doomed = JNI(NewStringUTF, "doomed"), all[] = {JNI(NewLocalRef, kept), JNI(NewWeakGlobalRef, kept), JNI(NewGlobalRef, kept), JNI(NewWeakGlobalRef, doomed)};
	JNI(DeleteLocalRef, doomed);
	jclass system = JNI(FindClass, "java/lang/System");
	JNI(CallStaticVoidMethod, system, JNI(GetStaticMethodID, system, "gc", "()V"));
	for (int i = 0; i < 4; i++)
		SAY("tag %ld type %d same %d null %d", (long)all[i] & 3, JNI(GetObjectRefType, all[i]), JNI(IsSameObject, all[i], kept), JNI(IsSameObject, all[i], NULL));
	JNI(PushLocalFrame, 4);
	say_string(env, JNI(PopLocalFrame, JNI(NewStringUTF, "survivor")));
	// Each handle is deleted after a newer one was made, so only reuse keeps their number down.
	jobject previous = NULL;
	for (int i = 0; i < 600000; i++) {
		jobject next = JNI(NewLocalRef, kept);
		JNI(DeleteLocalRef, previous);
		previous = next;
	}
}

void Java_Natives_exceptions(JNIEnv *env, jclass class) {
	JNI(CallStaticVoidMethod, class, JNI(GetStaticMethodID, class, "fail", "()V"));
	jboolean pending = JNI(ExceptionCheck);
	say_pending(env);
	SAY("%d %d", pending, JNI(ExceptionCheck));
	JNI(FindClass, "no/Such"); say_pending(env);
	JNI(GetMethodID, class, "half", "()V"); say_pending(env);
	JNI(GetFieldID, class, "missing", "I"); say_pending(env);
	JNI(GetByteArrayRegion, JNI(NewByteArray, 1), 1, 1, NULL); say_pending(env);
	JNI(SetObjectArrayElement, JNI(NewObjectArray, 1, class, NULL), 0, class); say_pending(env);
	JNI(ThrowNew, JNI(FindClass, "java/io/IOException"), "from C");
}

jobjectArray Java_Natives_classes(JNIEnv *env, jclass class, jobject buffer) {
	static char memory[5];
	jclass object = JNI(GetSuperclass, class);
	jmethodID half = JNI(GetStaticMethodID, class, "half", "(F)F");
	jobject method = JNI(ToReflectedMethod, class, half, JNI_TRUE);
	jobject all[] = {method, JNI(ToReflectedField, class, JNI(GetFieldID, class, "d", "D"), JNI_FALSE), JNI(GetModule, object), JNI(NewDirectByteBuffer, memory, 5)};
	SAY("%d %d %d %d %d %ld", JNI(FromReflectedMethod, method) == half, JNI(IsAssignableFrom, class, object), JNI(IsInstanceOf, buffer, class),
		JNI(IsVirtualThread, buffer), ((char *)JNI(GetDirectBufferAddress, buffer))[1], (long)JNI(GetDirectBufferCapacity, buffer));
	jobjectArray result = JNI(NewObjectArray, 5, object, class);
	for (int i = 0; i < 4; i++)
		JNI(SetObjectArrayElement, result, i, all[i]);
	return result;
}

static void *foreign_thread(void *status) {
	JNIEnv *env;
	((jint *)status)[0] = (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_21);
	(*vm)->AttachCurrentThreadAsDaemon(vm, (void **)&env, &(JavaVMAttachArgs){JNI_VERSION_21, "foreign", NULL});
	JNI(CallStaticVoidMethod, JNI(FindClass, "Natives"), JNI(GetStaticMethodID, natives, "attached", "()V"));
	((jint *)status)[1] = (*vm)->DetachCurrentThread(vm);
	return NULL;
}

void Java_Natives_attach(JNIEnv *env, jclass class) {
	pthread_t thread;
	jint status[2];
	pthread_create(&thread, NULL, foreign_thread, status);
	pthread_join(thread, NULL);
	SAY("%d %d %d", status[0], status[1], (*vm)->DetachCurrentThread(vm));
}

static void *untidy_thread(void *locks) {
	JNIEnv *env;
	(*vm)->AttachCurrentThread(vm, (void **)&env, &(JavaVMAttachArgs){JNI_VERSION_21, "untidy", NULL});
	for (int i = 0; i < 4; i++)
		JNI(MonitorEnter, ((jobject *)locks)[i / 2]);
	JNI(CallStaticVoidMethod, natives, JNI(GetStaticMethodID, natives, "fail", "()V"));
	(*vm)->DetachCurrentThread(vm);
	return NULL;
}

void Java_Natives_leaveUntidily(JNIEnv *env, jclass class, jobject thin, jobject inflated) {
	pthread_t thread;
	pthread_create(&thread, NULL, untidy_thread, (jobject[]){JNI(NewGlobalRef, thin), JNI(NewGlobalRef, inflated)});
	pthread_join(thread, NULL);
}

jint Java_Natives_hoard(JNIEnv *env, jclass class, jint count) {
	jint same = 0;
	while (count--)
		same += JNI(IsSameObject, JNI(NewLocalRef, class), class);
	return same;
}

jint Java_Natives_descend(JNIEnv *env, jclass class, jint depth) {
	volatile char used[4000] = {1};
	return JNI(CallStaticIntMethod, class, JNI(GetStaticMethodID, class, "again", "(I)I"), depth) + used[0];
}

void Java_Natives_describe(JNIEnv *env, jclass class, jthrowable thrown) {
	JNI(Throw, thrown);
	JNI(ExceptionDescribe);
}

static void goodbye(void) { printf("from atexit\n"); }

void Java_Natives_sayGoodbye(JNIEnv *env, jclass class) {
	printf("from a buffer\n");
	atexit(goodbye);
}

void Java_Stuck_hold(JNIEnv *env, jclass class, jclass local, jobject global, jobject weak) {
	printf("handles %p %p %p\nREADY\n", (void *)JNI(AllocObject, local), (void *)JNI(NewGlobalRef, global), (void *)JNI(NewWeakGlobalRef, weak));
	fflush(stdout);
	for (;;)
		pause();
}

void Java_Stuck_crash(JNIEnv *env, jclass class) { *(volatile int *)8 = 0; }

// pick returns handles of each kind, and leaves a local frame for the VM to pop.
jobject Java_HotNatives_pick(JNIEnv *env, jclass class, jint which, jobject first, jobject second) {
	static jobject global, weak;
	switch (which) {
	case 0:
		JNI(DeleteGlobalRef, global);
		return global = JNI(NewGlobalRef, first);
	case 1:
		JNI(DeleteWeakGlobalRef, weak);
		return weak = JNI(NewWeakGlobalRef, first);
	case 2:
		return JNI(NewStringUTF, "new");
	case 3:
		JNI(PushLocalFrame, 4);
		return JNI(NewLocalRef, first);
	default:
		return which == 4 ? first : second;
	}
}

jdouble Java_HotNatives_mix(JNIEnv *env, jclass class, jbyte a, jfloat b, jlong c, jdouble d) { return a + 3 * b + c * d; }
jchar Java_HotNatives_narrow(JNIEnv *env, jobject self, jint x) { return x; }
jboolean Java_HotNatives_truth(JNIEnv *env, jclass class, jint x) { return x; }
jint Java_HotNatives_changes(JNIEnv *env, jclass class) { return 1; }
static jint changed(JNIEnv *env, jclass class) { return 2; }
void Java_HotNatives_rebind(JNIEnv *env, jclass class) { JNI(RegisterNatives, class, &(JNINativeMethod){"changes", "()I", changed}, 1); }

jint Java_HotNatives_callBack(JNIEnv *env, jclass class, jint depth) {
	return 1 + JNI(CallStaticIntMethod, class, JNI(GetStaticMethodID, class, "back", "(I)I"), depth);
}
