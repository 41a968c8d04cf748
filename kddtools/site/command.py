"""Turn notebooks into a static site, in which Python runs in the visitor's browser."""

import argparse
import signal
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from kddlib.__main__ import bundled
from kddtools.site import SiteError, folder, overflow, pages, preview, problems
from kddtools.site.build import Builder
from kddtools.site.workshop import Workshop

SECONDS_BETWEEN_LOOKS = 0.2


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m kddlib.site", description=__doc__)
    parser.add_argument(
        "files",
        nargs="*",
        type=Path,
        metavar="NOTEBOOK",
        help="notebooks, and any files that they open; default: the lessons, lecture and homework",
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the site's folder")
    parser.add_argument("--with-lessons", action="store_true", help="add the default notebooks")
    parser.add_argument(
        "--serve",
        action="store_true",
        help="then serve it to this computer only, and rebuild a page when its notebook is saved",
    )
    parser.add_argument("--port", type=int, default=8000, help="for --serve; default: %(default)s")
    options = parser.parse_intermixed_args(arguments)
    try:
        with closing(Publisher(options.files, options.out, options.with_lessons)) as publisher:
            publisher.publish()
            if options.serve:
                # Being told to end is like Ctrl+C, after which the scratch folder is removed.
                signal.signal(signal.SIGTERM, signal.default_int_handler)
                serve(publisher, options.port)
    except (SiteError, OSError) as error:
        sys.exit(str(error))


class Publisher:
    """Writes the site of some files into a folder, as often as they change."""

    def __init__(self, files: list[Path], out: Path, with_lessons: bool) -> None:
        for path in files:
            if not path.is_file():
                raise SiteError(f"{path} is not a file. Name each notebook, as in lessons/*.ipynb.")
        self.out = out
        self._notebooks = [path for path in files if path.suffix.lower() == ".ipynb"]
        self._data = [path for path in files if path not in self._notebooks]
        self._with_lessons = with_lessons or not self._notebooks
        self._sources = [*files, *(bundled() if self._with_lessons else [])]
        self._seen: dict[Path, int] = {}
        self._builder: Builder | None = None
        self._to_close = ExitStack()

    def changed(self) -> list[Path]:
        """The files that were saved since the last call. An editor may remove one as it saves."""
        now = dict(self._seen)
        for path in self._sources:
            with suppress(FileNotFoundError):
                now[path] = path.stat().st_mtime_ns
        changed = [path for path in now if now[path] != self._seen.get(path)]
        self._seen = now
        if set(changed) & set(self._data):
            # Any notebook may have read the file, or imported it.
            self.close()
        return changed

    def publish(self) -> None:
        if not self._seen:
            self.changed()
        planned = pages.plan(self._notebooks, self._with_lessons)
        if not self._builder:
            workshop = Workshop([page.path for page in planned], self._data)
            self._builder = Builder(self._to_close.enter_context(closing(workshop)))
        site, new = self._builder.run(planned)
        folder.write(self.out, self._builder.files(site))
        decks = [self.out / page.address for page in new if page.kind == "deck"]
        for problem in [*problems.problems(new), *filter(None, map(overflow.problem, decks))]:
            print(problem, file=sys.stderr)
        _say(f"Wrote {len(new)} page{'' if len(new) == 1 else 's'} to {self.out}.")
        if self._data and len(new) == len(site):
            names = ", ".join(path.name for path in self._data)
            _say(f"Anyone who can open the site can read {names}.")

    def close(self) -> None:
        self._builder = None
        self._to_close.close()


def serve(publisher: Publisher, port: int) -> None:
    with preview.running(publisher.out, port) as server, suppress(KeyboardInterrupt):
        _say(f"Open http://127.0.0.1:{server.server_port}/ in a browser. Ctrl+C stops the server.")
        _say("When you save a notebook, its page is built again.")
        while True:
            time.sleep(SECONDS_BETWEEN_LOOKS)
            if not publisher.changed():
                continue
            try:
                publisher.publish()
                server.failure = ""
            except (SiteError, OSError) as error:
                server.failure = str(error)
                print(error, file=sys.stderr)


def _say(text: str) -> None:
    """Print, also to a Windows pipe, whose encoding may lack a letter of a folder's name."""
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)
