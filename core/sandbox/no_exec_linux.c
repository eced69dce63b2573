/* no_exec.h on Linux: a seccomp filter that lists what a plain C program needs. Every other call
 * fails with EPERM. */
#include "core/sandbox/no_exec.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/os/fs.h"

const char *const no_exec_link_options[] = { "-Wl,-z,noexecstack", NULL };

#if defined(__x86_64__)
#define ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined(__aarch64__)
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#endif

#ifdef ARCHITECTURE

#define LOAD(member) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, member))
#define IF_EQUAL(value, then, otherwise) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, then, otherwise)
#define IF_ANY_OF(bits, then, otherwise) BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, bits, then, otherwise)
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define REFUSE BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM)

/* Each rule starts with the call's number loaded, and skips itself for any other call. Both
 * architectures are little-endian, so LOAD of an argument gives its low half. */
#define CALL(name) IF_EQUAL(SYS_##name, 0, 1), ALLOW
#define CALL_WITHOUT(name, argument, bits) \
	IF_EQUAL(SYS_##name, 0, 4), LOAD(args[argument]), IF_ANY_OF(bits, 1, 0), ALLOW, REFUSE

/* The dynamic loader maps code from files, none of which can be written. */
#define MMAP_OF_NO_NEW_CODE                                                                        \
	IF_EQUAL(SYS_mmap, 0, 7), LOAD(args[2]), IF_ANY_OF(PROT_EXEC, 0, 3),                       \
		IF_ANY_OF(PROT_WRITE, 3, 0), LOAD(args[3]), IF_ANY_OF(MAP_ANONYMOUS, 1, 0), ALLOW, \
		REFUSE

/* Our own execve shows a password in two arguments that the call ignores. It is gone afterwards. */
#define EXECVE_WITH(password)                                                                    \
	IF_EQUAL(SYS_execve, 0, 6), LOAD(args[3]), IF_EQUAL((password)[0], 0, 3), LOAD(args[4]), \
		IF_EQUAL((password)[1], 0, 1), ALLOW, REFUSE

static int install_filter(const uint32_t password[2])
{
	/* clang-format off */
	struct sock_filter steps[] = {
		LOAD(arch), IF_EQUAL(ARCHITECTURE, 1, 0), REFUSE,
		LOAD(nr),
		CALL(read), CALL(readv), CALL(pread64), CALL(write), CALL(writev), CALL(lseek),
		CALL(close), CALL(fstat), CALL(newfstatat), CALL(statx), CALL(faccessat),
		CALL(brk), CALL(munmap), CALL(mremap), CALL(madvise), CALL(futex), CALL(getrandom),
		CALL(clock_gettime), CALL(clock_nanosleep), CALL(nanosleep), CALL(uname),
		CALL(rt_sigaction), CALL(rt_sigprocmask), CALL(rt_sigreturn), CALL(tgkill),
		CALL(getpid), CALL(gettid), CALL(set_tid_address), CALL(set_robust_list),
		CALL(prlimit64), CALL(exit), CALL(exit_group),
#ifdef __x86_64__
		CALL(arch_prctl), CALL(access), CALL(stat),
		CALL_WITHOUT(open, 1, O_ACCMODE | O_CREAT | O_TRUNC),
#endif
		CALL_WITHOUT(openat, 2, O_ACCMODE | O_CREAT | O_TRUNC),
		CALL_WITHOUT(mprotect, 2, PROT_EXEC),
		MMAP_OF_NO_NEW_CODE,
		EXECVE_WITH(password),
		REFUSE,
	};
	/* clang-format on */
	struct sock_fprog filter = { COUNT(steps), steps };

	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0)
		return -1;
	return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

int no_exec_enter(const char *path, const char *const *argv, struct err *err)
{
	const struct rlimit memory = { 1024 * MIB, 1024 * MIB };
	uint32_t password[2];

	if (getentropy(password, sizeof(password)) < 0 || install_filter(password) < 0 ||
	    setrlimit(RLIMIT_AS, &memory) < 0)
		return err_sys(err, "cannot restrict %s", path);
	syscall(SYS_execve, path, argv, environ, (long)password[0], (long)password[1]);
	return err_sys(err, "cannot run %s", path);
}

#else

int no_exec_enter(const char *path, const char *const *argv, struct err *err)
{
	(void)argv;
	return err_set(err, ERR_MISSING, "cannot restrict %s: only x86-64 and Arm64 are supported",
		       path);
}

#endif
