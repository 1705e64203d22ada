"""What a student's process may do on Linux: Landlock limits its files, and seccomp its system calls.

Both only allow, and need no privileges. Only Landlock's first version is used, so that every supported
kernel runs the same rules; seccomp covers what later versions added (sockets, signals, truncation).
In a container that runs as root and may offer neither, the process also becomes an unprivileged user.
"""

import contextlib
import ctypes
import errno
import os
import signal
import site
import struct
import sys
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

# Landlock's system calls have these numbers on every architecture.
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE = (1 << bit for bit in range(1, 6))
MAKE_DIR, MAKE_FILE, EVERY_RIGHT = 1 << 7, 1 << 8, (1 << 13) - 1
SCRATCH_RIGHTS = WRITE_FILE | READ_FILE | READ_DIR | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_FILE
PR_SET_PDEATHSIG, PR_SET_NO_NEW_PRIVS, CLONE_THREAD = 1, 38, 0x10000

SYSTEM_PATHS = """/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts /usr/share/zoneinfo
    /etc/ld.so.cache /etc/localtime /dev/urandom /proc/cpuinfo /sys/devices/system/cpu"""

# Absent on purpose: sockets, new processes, signals to others, and changes to a file's mode, owner or times.
SYSTEM_CALLS = """read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2 fsync ftruncate
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64 getcwd chdir
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 umask
    brk mmap munmap mremap mprotect madvise mbind futex rseq set_robust_list membarrier exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack alarm setitimer getitimer pause restart_syscall
    poll ppoll select pselect6 nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times
    getpid getppid gettid getuid geteuid getgid getegid getrandom getrusage getrlimit getcpu uname sysinfo
    sched_yield sched_getaffinity"""


def obstacle() -> str | None:
    """Why this machine cannot confine student code, if it cannot."""
    if sys.platform != "linux":
        return "it does not run Linux"
    try:
        _libc("syscall", CREATE_RULESET, None, 0, 1)  # asks for the version
    except OSError:
        return "its kernel lacks Landlock (Linux 5.13 or later), or has it turned off"
    try:
        import pyseccomp  # noqa: F401
    except RuntimeError:
        return "the libseccomp library is not installed"
    return None


class Confinement:
    """Prepared once in the fork server, and applied by each child to itself.

    With a `user`, the child becomes that user, and does without Landlock or seccomp if the kernel refuses them.
    """

    def __init__(self, private: Collection[Path], user: int | None = None) -> None:
        self.readable, self.filter, self.user = list(_readable(private)), _system_call_filter(), user

    def apply(self, scratch: Path) -> None:
        """From here on this process reads only libraries, writes only in `scratch`, and dies with its parent."""
        tolerated = () if self.user is None else (OSError,)
        _libc("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        with contextlib.suppress(*tolerated):
            self._limit_files(scratch)
        if self.user is not None:
            _become(self.user, scratch)
        _libc("prctl", PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)  # a change of user would clear it
        with contextlib.suppress(*tolerated):
            self.filter.load()

    def _limit_files(self, scratch: Path) -> None:
        ruleset = _libc("syscall", CREATE_RULESET, struct.pack("=Q", EVERY_RIGHT), 8, 0)
        for path, rights in [*self.readable, (scratch, SCRATCH_RIGHTS), (Path(os.devnull), READ_FILE | WRITE_FILE)]:
            handle = os.open(path, os.O_PATH)
            _libc("syscall", ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, handle), 0)
            os.close(handle)
        _libc("syscall", RESTRICT_SELF, ruleset, 0)
        os.close(ruleset)


def _become(user: int, scratch: Path) -> None:
    """Give up root for good. A session of its own lets the grader end whatever this process starts."""
    for path in (scratch, *scratch.rglob("*")):
        os.chown(path, user, user)
    os.setsid()
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)


def _system_call_filter() -> Any:
    import fcntl

    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    allow, arg = rules.add_rule, seccomp.Arg
    for call in SYSTEM_CALLS.split():
        allow(seccomp.ALLOW, call)
    for call, flags in (("open", 1), ("openat", 2)):  # O_TRUNC only together with writing
        for bit, value in ((os.O_TRUNC, 0), (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR)):
            allow(seccomp.ALLOW, call, arg(flags, seccomp.MASKED_EQ, bit, value))
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL, fcntl.F_DUPFD_CLOEXEC):
        allow(seccomp.ALLOW, "fcntl", arg(1, seccomp.EQ, command))
    allow(seccomp.ALLOW, "clone", arg(0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    allow(seccomp.ALLOW, "prlimit64", arg(2, seccomp.EQ, 0))  # reads a limit, and sets none
    allow(seccomp.ERRNO(errno.ENOSYS), "clone3")  # so that threads fall back on clone
    allow(seccomp.ERRNO(errno.ENOTTY), "ioctl")
    return rules


def _readable(private: Collection[Path]) -> Iterator[tuple[Path, int]]:
    """Python, its packages and the system's libraries, less anything private that lies inside them."""
    import rlcourse

    names = [*SYSTEM_PATHS.split(), *site.getsitepackages(), site.getusersitepackages(), *rlcourse.__path__]
    names += [os.path.join(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)]
    roots = {Path(name).resolve() for name in names if os.access(name, os.R_OK)}
    # Any installed copy of the grader holds the lessons.
    copies = [
        path
        for root in roots
        for pattern in ("autograder", "python3*/*-packages/autograder")
        for path in root.glob(pattern)
    ]
    hidden = {path.resolve() for path in (*private, *copies)}
    above_hidden = {parent for path in hidden for parent in path.parents}

    def around(path: Path) -> Iterator[tuple[Path, int]]:
        if path in hidden or path.is_symlink():
            return
        if path in above_hidden:
            yield path, READ_DIR
            for child in path.iterdir():
                yield from around(child)
        else:
            yield path, READ_FILE | READ_DIR if path.is_dir() else READ_FILE

    for root in roots:
        yield from around(root)


def _libc(function: str, *arguments: int | bytes | None) -> int:
    words = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    result = getattr(_LIBC, function)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


_LIBC = ctypes.CDLL(None, use_errno=True) if sys.platform == "linux" else None
