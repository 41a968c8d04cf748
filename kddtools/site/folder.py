"""Write the site into a folder, touching only files that an earlier build wrote."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from kddtools.site import SiteError

RECORD = ".kddlib-site.json"


def write(out: Path, files: dict[str, bytes]) -> None:
    record, recorded = out / RECORD, {}
    with suppress(FileNotFoundError, ValueError):
        recorded = json.loads(record.read_bytes())
    # A file that was changed by hand is no longer the builder's.
    ours = {name for name, digest in recorded.items() if _holds(out, name, digest)}
    digests = {name: _digest(content) for name, content in files.items()}
    for name in sorted(files.keys() - ours):
        if (out / name).exists() and not _holds(out, name, digests[name]):
            raise SiteError(
                f"{out / name} is not as the builder wrote it, and would be replaced. "
                "Move it away, or choose another --out."
            )
    for name, content in files.items():
        if name not in ours or recorded[name] != digests[name]:
            _replace(out / name, content)
    for name in ours - files.keys():
        (out / name).unlink()
    record.write_text(json.dumps(digests, indent=1), encoding="utf-8")


def _replace(path: Path, content: bytes) -> None:
    """In one step, so that a server never sends half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}.unfinished")
    unfinished.write_bytes(content)
    unfinished.replace(path)


def _holds(out: Path, name: str, digest: str) -> bool:
    path = out / name
    inside = path.resolve().is_relative_to(out.resolve())
    return inside and path.is_file() and _digest(path.read_bytes()) == digest


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
