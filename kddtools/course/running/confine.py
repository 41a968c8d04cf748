"""What submitted code gives up on Linux, for itself and for every process that it starts.

Landlock takes away the files. seccomp takes away the sockets, which only the newest Landlock can.

The binding to Landlock is landlockpy, because `landlock` has no network rules, py-landlock has only
TCP, and sandlock needs Linux 6.12. The binding to seccomp is seccompy, which needs no library of
the system's. pyseccomp needs libseccomp, and knows only the calls that the installed version does:
2.5.4 lacks setxattrat. libseccomp does refuse x32 calls by itself, which `_answer` makes up for.
"""

import errno
import os
import resource
import site
import socket
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import landlockpy
import seccompy
from landlockpy import AccessFS, Scope
from seccompy.syscalls import syscall_nr

import kddlib
import kddtools

PACKAGES = [Path(package.__path__[0]) for package in (kddlib, kddtools)]
MEMORY = 2 << 30
SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc", "/proc", "/sys", "/nix/store"]
#: A process pool keeps its locks in /dev/shm.
DEVICES = ["/dev/null", "/dev/zero", "/dev/urandom", "/dev/shm"]
READ = AccessFS.READ_FILE | AccessFS.READ_DIR | AccessFS.EXECUTE
WRITE = ~(AccessFS.MAKE_BLOCK | AccessFS.MAKE_CHAR)
ON_A_FILE = AccessFS.READ_FILE | AccessFS.WRITE_FILE
#: These calls succeed and do nothing. So no child leaves the group that is ended afterwards, and
#: no file's permissions change, which Landlock would allow. Copying a file still works.
IGNORED = """setsid setpgid chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat setxattr
    lsetxattr fsetxattr setxattrat removexattr lremovexattr fremovexattr removexattrat"""
#: On x86-64, a kernel with the x32 interface has each of these calls again, with this bit set.
X32 = 0x40000000


def limit_memory() -> None:
    for limit in (resource.RLIMIT_DATA, resource.RLIMIT_FSIZE):
        _, hard = resource.getrlimit(limit)
        most = MEMORY if hard == resource.RLIM_INFINITY else min(hard, MEMORY)
        resource.setrlimit(limit, (most, most))


@cache
def python_folders() -> set[str]:
    """The places that Python imports from."""
    # A clone is on the path, and holds the solutions beside the packages.
    python = {*sys.path} - {str(package.parent) for package in PACKAGES}
    python |= {sys.prefix, sys.base_prefix, site.getusersitepackages(), *map(str, PACKAGES)}
    installed = [path for path in python if path.endswith(("site-packages", "dist-packages"))]
    linked = {target for path in installed for target in _link_targets(path)}
    return python | {str(path) for path in linked if linked.isdisjoint(path.parents)}


def confine(course: Path) -> None:
    """Leave this process its working folder, and Python to read. There is no way back."""
    with landlockpy.Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:
        for places, access in [([*SYSTEM, *python_folders()], READ), ([*DEVICES, "."], WRITE)]:
            for path in _without(course.resolve(), map(Path, places)):
                rules.allow_path(path, access if path.is_dir() else access & ON_A_FILE)
        rules.restrict()
    calls = seccompy.Filter()
    # Unix sockets serve multiprocessing.Manager, and may where Landlock keeps them inside.
    if AccessFS.RESOLVE_UNIX in rules.handled_fs:
        calls.allow("socket", args={0: socket.AF_UNIX})
    # io_uring makes sockets too, and a Landlock before Linux 6.2 lets any file be truncated.
    for call in ("socket", "io_uring_setup", "truncate"):
        _answer(calls, call, errno.EACCES)
    for call in IGNORED.split():
        # Each processor has only some of them.
        with suppress(ValueError):
            _answer(calls, call, 0)
    calls.load()


def _answer(calls: seccompy.Filter, call: str, error: int) -> None:
    """seccompy's filter allows every number that it was not given, a call's x32 number too."""
    for number in (syscall_nr(call), syscall_nr(call) | X32):
        calls.errno(number, error)


def _link_targets(folder: str) -> Iterator[Path]:
    """Where the symbolic links in a folder of packages lead. Landlock judges a link by that."""
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_symlink():
                target = Path(os.path.realpath(entry))
                # uv links each file of a package to a folder of the same name in its cache.
                is_mirror = target.parent.name == Path(folder).name
                yield target.parent if is_mirror else target
            elif entry.is_dir() and entry.name != "__pycache__":
                yield from _link_targets(entry.path)


def _without(course: Path, paths: Iterable[Path]) -> Iterator[Path]:
    """`paths`, less the course folder, which may lie in one of them, as /usr/src/app does."""
    for path in [path.resolve() for path in paths if path.exists()]:
        if not course.is_relative_to(path):
            yield path
        elif path != course:
            yield from _without(course, [one for one in path.iterdir() if not one.is_symlink()])
