"""Copy the lessons to a folder and open them in JupyterLab."""

import argparse
import hashlib
import io
import sys
from collections.abc import Sequence
from importlib.metadata import version
from itertools import takewhile
from pathlib import Path

FIRST_LESSON = "01_linear_regression.ipynb"
#: Says which edition of the lessons a folder was filled from.
EDITION = ".kddlib-edition"
OUR_OPTIONS = ("-h", "--help", "--copy-only")


def lessons_folder() -> Path:
    """Inside the package when installed from a wheel; beside it in a clone."""
    package = Path(__file__).parent
    return package / "lessons" if (package / "lessons").is_dir() else package.parent / "notebooks"


def bundled() -> list[Path]:
    """The lessons, the lab, the revision, the lecture and the homework for practice."""
    folders = [lessons_folder() / name for name in ("", "lab", "revision", "lecture", "homework")]
    return [path for folder in folders for path in sorted(folder.glob("*.ipynb"))]


def copy_lessons(folder: Path) -> Path:
    """Copy what is missing, and return where this edition of the lessons is.

    If `folder` holds another edition, this one goes whole into a folder inside it, so that the
    links between its notebooks stay within it.
    """
    notebooks = {path.relative_to(lessons_folder()): path.read_bytes() for path in bundled()}
    edition = hashlib.sha256(b"".join(notebooks.values())).hexdigest()[:8]
    newer = f"new-in-{version('kddlib')}"
    homes = [folder, folder / newer, folder / f"{newer}-{edition}"]
    home = next((home for home in homes if _suits(home, edition, notebooks)), homes[-1])
    if home != folder:
        print(f"Your earlier lessons stay as they are in {folder}. The new ones are in {home}.")
    for place, content in notebooks.items():
        if (target := home / place).exists():
            print(f"Kept your {target}")
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
            print(f"Copied {target}")
    (home / EDITION).write_text(edition, encoding="utf-8")
    return home


def _suits(home: Path, edition: str, notebooks: dict[Path, bytes]) -> bool:
    if (home / EDITION).exists() and (home / EDITION).read_text(encoding="utf-8") == edition:
        return True
    present = [place for place in notebooks if (home / place).exists()]
    return all((home / place).read_bytes() == notebooks[place] for place in present)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="kddlib",
        description=__doc__,
        epilog="A notebook that is already in the folder is never replaced. After an "
        "upgrade, the new lessons go into a folder inside it. "
        "Any further options, such as --port=8899, go to JupyterLab.",
    )
    parser.add_argument(
        "folder", nargs="?", type=Path, default="kddlib-lessons", help="default: %(default)s"
    )
    parser.add_argument("--copy-only", action="store_true", help="do not open JupyterLab")
    words = list(sys.argv[1:] if arguments is None else arguments)
    # In `--port 8899`, the number is not the folder.
    ours = [*takewhile(lambda word: word[:1] != "-" or word in OUR_OPTIONS, words)]
    options, for_jupyter = parser.parse_args(ours), words[len(ours) :]
    # Windows encodes redirected output as cp1252, which may lack a letter of the folder's name.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        first = (copy_lessons(options.folder) / FIRST_LESSON).relative_to(options.folder)
    except OSError as error:
        sys.exit(f"Cannot put the lessons in {options.folder}: {error}")
    if not options.copy_only:
        from jupyterlab.labapp import LabApp

        LabApp.launch_instance(
            [
                f"--ServerApp.root_dir={options.folder.resolve()}",
                f"--LabApp.default_url=/lab/tree/{first.as_posix()}",
                *for_jupyter,
            ]
        )


if __name__ == "__main__":
    main()
