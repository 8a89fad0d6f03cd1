#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>

static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
static struct sigaction go_actions[NSIG];

// Debuggers look here for what the VM gave up on.
const char *jvm_fatal_problem;

void fatal_report(const char *problem) {
	static int reporting;
	if (__atomic_exchange_n(&reporting, 1, __ATOMIC_SEQ_CST))
		for (;;)
			pause();
	struct rlimit core;
	getrlimit(RLIMIT_CORE, &core);
	dprintf(STDERR_FILENO, "#\n# A fatal error has been detected by the Java virtual machine:\n#\n#  %s\n#  pid=%d, tid=%d\n#\n# %s\n#\n",
	        problem, getpid(), gettid(),
	        core.rlim_cur == 0 ? "No core will be written. To get one, run \"ulimit -c unlimited\" first."
	                           : "Run \"sa diagnose\" and \"sa stack\" on the core.");
	sigset_t abort_only;
	sigemptyset(&abort_only);
	sigaddset(&abort_only, SIGABRT);
	signal(SIGABRT, SIG_DFL);
	sigprocmask(SIG_UNBLOCK, &abort_only, NULL);
	raise(SIGABRT);
}

extern char __executable_start[], etext[];

static void on_fault(int number, siginfo_t *info, void *context) {
	char *pc = (char *)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
	// Go turns its own nil pointers and divisions by zero into panics, which say more, and the
	// runtime makes an InternalError of the panic that an access to a truncated file gives.
	int is_go_panic = info->si_code > 0 && (number == SIGFPE || number == SIGBUS || (number == SIGSEGV && (uintptr_t)info->si_addr < 4096));
	if (is_go_panic && pc >= __executable_start && pc < etext) {
		go_actions[number].sa_sigaction(number, info, context);
		return;
	}
	Dl_info where = {0};
	dladdr(pc, &where);
	char problem[512];
	snprintf(problem, sizeof problem, "%s (signal %d) at pc=%p in %s %s, address %p", strsignal(number), number, pc,
	         where.dli_fname ? where.dli_fname : "generated code", where.dli_sname ? where.dli_sname : "",
	         info->si_code > 0 ? info->si_addr : NULL);
	fatal_report(problem);
}

void fatal_install(void) {
	struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
	for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
		sigaction(faults[i], &action, &go_actions[faults[i]]);
}
