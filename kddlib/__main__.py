"""Copy the lessons to a folder and open them in JupyterLab."""

import argparse
import shutil
import sys
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

FIRST_LESSON = "01_linear_regression.ipynb"
OUR_OPTIONS = ("-h", "--help", "--copy-only")


def lessons_folder() -> Path:
    """Inside the package when installed from a wheel; beside it in a clone."""
    package = Path(__file__).parent
    return package / "lessons" if (package / "lessons").is_dir() else package.parent / "notebooks"


def copy_lessons(folder: Path) -> list[str]:
    """Copy each lesson and homework template that `folder` lacks, and say what was done."""
    source, report = lessons_folder(), []
    for notebook in [*sorted(source.glob("*.ipynb")), *sorted(source.glob("homework/*.ipynb"))]:
        target = folder / notebook.relative_to(source)
        if target.exists():
            report.append(f"Kept your {target}")
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(notebook, target)
            report.append(f"Copied {target}")
    return report


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="kddlib",
        description=__doc__,
        epilog="A notebook that is already in the folder is never replaced. "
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
    try:
        print("\n".join(copy_lessons(options.folder)), flush=True)
    except OSError as error:
        sys.exit(f"Cannot put the lessons in {options.folder}: {error}")
    if not options.copy_only:
        from jupyterlab.labapp import LabApp

        LabApp.launch_instance(
            [
                f"--ServerApp.root_dir={options.folder.resolve()}",
                f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}",
                *for_jupyter,
            ]
        )


if __name__ == "__main__":
    main()
