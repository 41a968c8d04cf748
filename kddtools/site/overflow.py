"""Find the slides that hold too much. Only a browser knows, so an installed one is asked."""

import os
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

BROWSERS = [
    "google-chrome",
    "chromium",
    "chromium-browser",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
]
OPTIONS = ["--headless", "--dump-dom", "--virtual-time-budget=5000", "--no-first-run"]
OFFLINE = ["--disable-background-networking", "--disable-component-update"]


def problem(deck: Path) -> str:
    """The deck measures its own slides as it opens, and web/deck.js writes down the result."""
    measured = re.search(r'<body [^>]*data-overflows="([^"]*)"', _opened(deck))
    if not measured:
        return f"{deck.name} was not checked for slides that overflow, which needs Chrome or Edge."
    if not (slides := measured[1].replace(",", ", ")):
        return ""
    return f"Slides that overflow in {deck.name}: {slides}. Split or shorten each."


def _opened(deck: Path) -> str:
    with suppress(StopIteration, OSError, subprocess.SubprocessError), TemporaryDirectory() as home:
        browser = next(filter(None, map(shutil.which, BROWSERS)))
        command = [browser, *OPTIONS, *OFFLINE, f"--user-data-dir={home}", deck.resolve().as_uri()]
        # Chrome does not start as root with its sandbox, and a container's user often is root.
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            command.append("--no-sandbox")
        return subprocess.run(command, capture_output=True, timeout=120).stdout.decode()
    return ""
