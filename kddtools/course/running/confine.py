"""What submitted code gives up on Linux, for itself and for every process that it starts.

Landlock takes away the files. seccomp takes away the sockets, which only the newest Landlock can.
"""

import errno
import resource
import site
import socket
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import landlockpy
import seccompy
from landlockpy import AccessFS, Scope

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
IS_POSSIBLE = landlockpy.supported() and seccompy.supported()


def confine(course: Path) -> None:
    """Leave this process its working folder, and Python to read. There is no way back."""
    for limit in (resource.RLIMIT_DATA, resource.RLIMIT_FSIZE):
        resource.setrlimit(limit, (MEMORY, MEMORY))
    if not IS_POSSIBLE:
        return
    # A clone is on the path, and holds the solutions beside the packages.
    python = {*sys.path} - {str(package.parent) for package in PACKAGES}
    python |= {sys.prefix, sys.base_prefix, site.getusersitepackages(), *map(str, PACKAGES)}
    with landlockpy.Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:
        for places, access in [([*SYSTEM, *python], READ), ([*DEVICES, "."], WRITE)]:
            for path in _without(course.resolve(), map(Path, places)):
                rules.allow_path(path, access if path.is_dir() else access & ON_A_FILE)
        rules.restrict()
    calls = seccompy.Filter()
    # Unix sockets serve multiprocessing.Manager, and may where Landlock keeps them inside.
    if AccessFS.RESOLVE_UNIX in rules.handled_fs:
        calls.allow("socket", args={0: socket.AF_UNIX})
    # io_uring makes sockets too, and a Landlock before Linux 6.2 lets any file be truncated.
    for call in ("socket", "io_uring_setup", "truncate"):
        calls.errno(call, errno.EACCES)
    for call in IGNORED.split():
        # Each processor has only some of them.
        with suppress(ValueError):
            calls.errno(call, 0)
    calls.load()


def _without(course: Path, paths: Iterable[Path]) -> Iterator[Path]:
    """`paths`, less the course folder, which may lie in one of them, as /usr/src/app does."""
    for path in [path.resolve() for path in paths if path.exists()]:
        if not course.is_relative_to(path):
            yield path
        elif path != course:
            yield from _without(course, [one for one in path.iterdir() if not one.is_symlink()])
