"""Starts a process for each notebook that it is told of, and ends all that the notebook started.

Each line of its input is a time limit and a folder, and it repeats the line when that is done. It
never holds a student's work, so a process forked from it has nobody's but its own.
"""

import multiprocessing
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from threading import Timer

from kddtools.course.running.runner import run_notebook


def serve() -> None:
    if sys.platform == "linux":
        # Imports are most of a notebook's time, and a fork has them done. macOS cannot fork safely.
        multiprocessing.set_start_method("fork")
        # Confined, each notebook would have to list the fonts anew.
        import matplotlib.font_manager  # noqa: F401

        # Likewise, this looks through the installed packages once. `key` needs no such library.
        with suppress(ImportError):
            from kddtools.course.running.confine import python_folders

            python_folders()
        for ending in (signal.SIGTERM, signal.SIGHUP):
            signal.signal(ending, signal.default_int_handler)
    for line in sys.stdin:
        seconds, folder = line.rstrip("\n").split(" ", 1)
        process = multiprocessing.Process(target=run_notebook, args=[Path(folder)])
        process.start()
        # A limit on join() would also wait for the notebook's children.
        timer = Timer(int(seconds), process.kill)
        try:
            timer.start()
            process.join()
        finally:
            timer.cancel()
            process.kill()
            if sys.platform != "win32" and process.pid:
                with suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)
        print(line, end="", flush=True)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt, BrokenPipeError):
        serve()
