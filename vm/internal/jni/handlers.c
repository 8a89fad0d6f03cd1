// Libraries that install a signal handler come here, before the C library.
//
// A thread may be on a goroutine's stack or on a Java stack, and neither has room
// for a handler. So each handler runs on the signal stack, whether it asked to or not.
#define _GNU_SOURCE
#include <signal.h>
#include <stddef.h>

int __sigaction(int, const struct sigaction *, struct sigaction *);

int sigaction(int number, const struct sigaction *given, struct sigaction *old) {
	if (given == NULL)
		return __sigaction(number, NULL, old);
	struct sigaction action = *given;
	action.sa_flags |= SA_ONSTACK;
	return __sigaction(number, &action, old);
}

static sighandler_t install(int number, sighandler_t handler, int flags) {
	struct sigaction action = {.sa_handler = handler, .sa_flags = flags}, old;
	return sigaction(number, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

// The flags are those of signal(2) and sysv_signal(3). Strict ISO C's signal is __sysv_signal.
sighandler_t signal(int number, sighandler_t handler) { return install(number, handler, SA_RESTART); }
sighandler_t bsd_signal(int number, sighandler_t handler) { return install(number, handler, SA_RESTART); }
sighandler_t sysv_signal(int number, sighandler_t handler) { return install(number, handler, SA_RESETHAND | SA_NODEFER); }
sighandler_t __sysv_signal(int number, sighandler_t handler) { return sysv_signal(number, handler); }

sighandler_t sigset(int number, sighandler_t handler) {
	sigset_t only, blocked;
	struct sigaction current;
	sigemptyset(&only);
	if (sigaddset(&only, number) != 0 || sigaction(number, NULL, &current) != 0)
		return SIG_ERR;
	if (handler != SIG_HOLD && install(number, handler, 0) == SIG_ERR)
		return SIG_ERR;
	sigprocmask(handler == SIG_HOLD ? SIG_BLOCK : SIG_UNBLOCK, &only, &blocked);
	return sigismember(&blocked, number) ? SIG_HOLD : current.sa_handler;
}
