"""`python -m kddlib.site --serve`, as a lecturer runs it."""

import re
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def served(*arguments):
    """Gives the site's address, once it is built."""
    command = [sys.executable, "-m", "kddlib.site", *map(str, arguments), "--serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            lines = (re.search(r"http://\S+", line) for line in process.stdout)
            yield next(filter(None, lines))[0]
        finally:
            process.terminate()
