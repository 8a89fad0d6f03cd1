#define _GNU_SOURCE
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>

static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
static struct sigaction go_actions[NSIG];

// Debuggers look here for what the VM gave up on.
const char *jvm_fatal_problem;

static struct {
	const char *file, *summary;
	char *commands; // a line for each
	int descriptor, core;
} options = {"", "", "", -1, 1};

void fatal_configure(const char *file, int descriptor, const char *summary, char *commands, int core) {
	options = (__typeof__(options)){file, summary, commands, descriptor, core};
	if (*file != '\0' || descriptor >= 0)
		backtrace(&(void *){0}, 1); // the first call loads a library, which a crashed process might not manage
}

// write_error_file has the headings of HotSpot's hs_err files.
static void write_error_file(int out, const char *problem, const char *details) {
	dprintf(out, "#\n# A fatal error has been detected by the Java Runtime Environment:\n#\n#  %s\n#  pid=%d, tid=%d\n#\n\n", problem, getpid(), gettid());
	dprintf(out, "---------------  S U M M A R Y ------------\n\n%s\n\n---------------  T H R E A D  ---------------\n\n%s\n", options.summary, details);
	dprintf(out, "---------------  P R O C E S S  ---------------\n\nDynamic libraries:\n");
	char buffer[2048];
	int maps = open("/proc/self/maps", O_RDONLY);
	for (ssize_t size; (size = read(maps, buffer, sizeof buffer)) > 0 && write(out, buffer, size) == size;)
		continue;
	void *frames[64]; // last, since a damaged stack can end the process here
	dprintf(out, "\nNative frames:\n");
	backtrace_symbols_fd(frames, backtrace(frames, 64), out);
	dprintf(out, "\nEND.\n");
}

static void follow_options(const char *problem, const char *details) {
	int out = options.descriptor;
	if (out < 0 && *options.file != '\0') {
		out = open(options.file, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
		dprintf(STDERR_FILENO, out < 0 ? "# Cannot write %s: %m\n" : "# An error report file with more information is saved as:\n# %s\n", options.file);
	}
	if (out >= 0)
		write_error_file(out, problem, details);
	for (char *rest, *command = strtok_r(options.commands, "\n", &rest); command != NULL; command = strtok_r(NULL, "\n", &rest)) {
		dprintf(STDERR_FILENO, "#   Executing /bin/sh -c \"%s\" ...\n", command);
		if (system(command) == -1)
			dprintf(STDERR_FILENO, "# It could not be started: %m\n");
	}
	if (!options.core)
		_exit(1);
}

void fatal_report(const char *problem, const char *details) {
	static int reporting;
	if (__atomic_exchange_n(&reporting, 1, __ATOMIC_SEQ_CST))
		for (;;)
			pause();
	struct rlimit core;
	getrlimit(RLIMIT_CORE, &core);
	dprintf(STDERR_FILENO, "#\n# A fatal error has been detected by the Java virtual machine:\n#\n#  %s\n#  pid=%d, tid=%d\n#\n# %s\n#\n",
	        problem, getpid(), gettid(),
	        !options.core ? "No core will be written, as -XX:-CreateCoredumpOnCrash asks."
	        : core.rlim_cur == 0 ? "No core will be written. To get one, run \"ulimit -c unlimited\" first."
	                           : "Run \"sa diagnose\" and \"sa stack\" on the core.");
	follow_options(problem, details);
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
	fatal_report(problem, "");
}

void fatal_handle_faults(void) {
	struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
	for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
		sigaction(faults[i], &action, &go_actions[faults[i]]);
}
