"""The server behind --serve. A page that it sends reloads itself when it has been built again."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from kddtools.site import SiteError

FOLLOW = (Path(__file__).parent / "web/preview.js").read_bytes()


class Server(ThreadingHTTPServer):
    #: Why the latest build failed, if it did.
    failure = ""


@contextmanager
def running(out: Path, port: int) -> Iterator[Server]:
    try:
        server = Server(("127.0.0.1", port), partial(_Handler, directory=str(out)))
    except (OSError, OverflowError) as error:
        raise SiteError(f"Cannot serve on port {port} ({error}). Choose another --port.") from None
    with server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class _Handler(SimpleHTTPRequestHandler):
    server: Server
    # Windows' registry may call a script plain text, which a browser refuses to run.
    extensions_map = {".js": "text/javascript"}

    def do_GET(self) -> None:
        if not (page := self._page()):
            return super().do_GET()
        edition = str(page.stat().st_mtime_ns).encode()
        script = b'<script type="module">%s</script>' % FOLLOW.replace(b"EDITION", edition)
        start, end, rest = page.read_bytes().rpartition(b"</body>")
        self._send(start + script + end + rest if end else rest, "text/html")

    def do_POST(self) -> None:
        """A page asks for news. The offline copy would answer a GET in the server's place."""
        if not (page := self._page()):
            return self.send_error(404)
        news = {"edition": str(page.stat().st_mtime_ns), "failure": self.server.failure}
        self._send(json.dumps(news).encode(), "application/json")

    def end_headers(self) -> None:
        # So that a rebuilt page shows at the next visit.
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, *_: object) -> None:
        pass

    def _page(self) -> Path | None:
        name = self.translate_path(self.path)
        path = Path(name, "index.html") if name.endswith("/") else Path(name)
        return path if path.suffix == ".html" and path.is_file() else None

    def _send(self, body: bytes, kind: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
