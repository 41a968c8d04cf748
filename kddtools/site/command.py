"""Turn notebooks into a static site, in which Python runs in the visitor's browser."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from kddtools.site import SiteError, build, folder, overflow, pages, problems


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
    parser.add_argument("--serve", action="store_true", help="then serve it to this computer only")
    parser.add_argument("--port", type=int, default=8000, help="for --serve; default: %(default)s")
    options = parser.parse_intermixed_args(arguments)
    try:
        publish(options.files, options.out, options.with_lessons)
        if options.serve:
            serve(options.out, options.port)
    except (SiteError, OSError) as error:
        sys.exit(str(error))


def publish(files: list[Path], out: Path, with_lessons: bool) -> None:
    for path in files:
        if not path.is_file():
            raise SiteError(f"{path} is not a file. Name each notebook, as in lessons/*.ipynb.")
    notebooks = [path for path in files if path.suffix.lower() == ".ipynb"]
    data = [path for path in files if path not in notebooks]
    site = pages.plan(notebooks, with_lessons or not notebooks)
    folder.write(out, build.build(site, data))
    decks = [out / page.address for page in site if page.kind == "deck"]
    for problem in [*problems.problems(site), *filter(None, map(overflow.problem, decks))]:
        print(problem, file=sys.stderr)
    _say(f"Wrote {len(site)} pages to {out}.")
    if data:
        _say(f"Anyone who can open the site can read {', '.join(path.name for path in data)}.")


def serve(out: Path, port: int) -> None:
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, directory=str(out)))
    except (OSError, OverflowError) as error:
        raise SiteError(f"Cannot serve on port {port} ({error}). Choose another --port.") from None
    _say(f"Open http://127.0.0.1:{server.server_port}/ in a browser. Ctrl+C stops the server.")
    with server, suppress(KeyboardInterrupt):
        server.serve_forever()


def _say(text: str) -> None:
    """Print, also to a Windows pipe, whose encoding may lack a letter of a folder's name."""
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)


class _Handler(SimpleHTTPRequestHandler):
    # Windows' registry may call a script plain text, which a browser refuses to run.
    extensions_map = {".js": "text/javascript"}

    def end_headers(self) -> None:
        # So that a rebuilt page shows at the next visit.
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, *_: object) -> None:
        pass
