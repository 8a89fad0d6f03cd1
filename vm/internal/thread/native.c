// The OS threads of Java threads and of Go's runtime.
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

#include "_cgo_export.h"

typedef void *(*thread_body)(void *);

// The linker's --wrap sends this program's calls to __wrap_pthread_create. Libraries call the real one.
int __real_pthread_create(pthread_t *, const pthread_attr_t *, thread_body, void *) __attribute__((weak));

static void *enter_go(void *handle) {
	threadMain((uintptr_t)handle);
	return NULL;
}

// With a size of 0, the stack is the usual one.
static int start_detached(size_t stack_size, thread_body body, void *argument) {
	pthread_t thread;
	pthread_attr_t attributes;
	pthread_attr_init(&attributes);
	pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
	int error = stack_size ? pthread_attr_setstacksize(&attributes, stack_size) : 0;
	if (error == 0)
		error = __real_pthread_create(&thread, &attributes, body, argument);
	pthread_attr_destroy(&attributes);
	return error;
}

int jvm_start_thread(size_t stack_size, uintptr_t handle) { return start_detached(stack_size, enter_go, (void *)handle); }

// Go's runtime aborts if the kernel refuses it a thread. So some are set aside while there is room.
static struct {
	pthread_mutex_t mutex;
	int count;
	sem_t offered, taken;
	thread_body body;
	void *argument;
} spares = {.mutex = PTHREAD_MUTEX_INITIALIZER};

static void *wait_as_spare(void *unused) {
	while (sem_wait(&spares.offered) != 0)
		continue;
	thread_body body = spares.body;
	void *argument = spares.argument;
	sem_post(&spares.taken);
	return body(argument);
}

__attribute__((constructor)) static void prepare_spares(void) {
	sem_init(&spares.offered, 0, 0);
	sem_init(&spares.taken, 0, 0);
}

void jvm_keep_spare_threads(int wanted) {
	sigset_t all, before; // Go expects its threads to start with every signal blocked
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	pthread_mutex_lock(&spares.mutex);
	while (spares.count < wanted && start_detached(0, wait_as_spare, NULL) == 0)
		spares.count++;
	pthread_mutex_unlock(&spares.mutex);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static int give_to_spare(thread_body body, void *argument) {
	pthread_mutex_lock(&spares.mutex);
	int given = spares.count > 0;
	if (given) {
		spares.count--, spares.body = body, spares.argument = argument;
		sem_post(&spares.offered);
		while (sem_wait(&spares.taken) != 0)
			continue;
	}
	pthread_mutex_unlock(&spares.mutex);
	return given;
}

// Only Go's runtime comes here. It asks for detached threads, and makes no use of their ids.
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, thread_body body, void *argument) {
	enum { PAUSE_MICROSECONDS = 10000, PAUSES = 50 }; // Go tries twenty times more
	int error;
	for (int i = 0; (error = __real_pthread_create(thread, attributes, body, argument)) == EAGAIN && i < PAUSES; i++) {
		if (give_to_spare(body, argument))
			return 0;
		usleep(PAUSE_MICROSECONDS);
	}
	return error;
}
