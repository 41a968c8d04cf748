"""Check that constraints.txt installs from wheels on every system, or renew it. This needs uv."""

import argparse
import itertools
import json
import subprocess
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]
CONSTRAINTS = ROOT / "constraints.txt"
HEADER = "# The tested versions, for {}. `python .ci/constraints.py renew` writes them.\n"
#: Binder's image comes with this pair, and its own extensions are made for it.
BINDER = ["jupyterlab==4.4.9", "notebook==7.4.7"]
#: All that the README's commands install.
EXTRAS = ["grading", "lab", "test"]
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
#: uv's name for each system, with its `sys_platform` and its `platform_machine`.
SYSTEMS = {
    "x86_64-manylinux_2_28": ("linux", "x86_64"),
    "aarch64-manylinux_2_28": ("linux", "aarch64"),
    "x86_64-pc-windows-msvc": ("win32", "AMD64"),
    "aarch64-apple-darwin": ("darwin", "arm64"),
    "x86_64-apple-darwin": ("darwin", "x86_64"),
}


def requirements(*extras: str) -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    for extra in extras:
        lines += project["optional-dependencies"][extra]
    return [line for line in lines if not line.startswith(("#", "kddlib"))]


def resolve(wanted: list[str], *options: str) -> str:
    """The versions that uv chooses when it may build nothing."""
    environments = [
        f"python_version == '{python}' and sys_platform == '{system}' "
        f"and platform_machine == '{machine}'"
        for python, (system, machine) in itertools.product(PYTHONS, SYSTEMS.values())
    ]
    # uv would have to build kddlib itself to read its requirements, so it gets them in a list.
    with TemporaryDirectory() as folder:
        Path(folder, "pyproject.toml").write_text(
            '[project]\nname = "kddlib"\nversion = "0"\n'
            f"dependencies = {json.dumps(wanted)}\n"
            f"[tool.uv]\nrequired-environments = {json.dumps(environments)}\n"
        )
        command = ["uv", "pip", "compile", "pyproject.toml", "--only-binary=:all:", *options]
        command += ["--no-header", "--no-annotate", "--no-python-downloads"]
        # On Windows, `pip install` stops if it has to replace pip itself.
        command += ["--no-emit-package=pip"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"No wheels were found with {' '.join(options)}:\n{done.stderr}")
    return done.stdout


def check() -> None:
    pinned = {line.partition(" ")[0] for line in CONSTRAINTS.read_text("utf-8").splitlines()}
    for python, system in itertools.product(PYTHONS, SYSTEMS):
        target = f"--python-version={python}", f"--python-platform={system}"
        chosen = resolve(requirements(*EXTRAS), *target, f"--constraints={CONSTRAINTS}")
        if loose := set(chosen.split()) - pinned:
            sys.exit(f"For Python {python} on {system}, constraints.txt lacks {sorted(loose)}.")
        print(f"Python {python} on {system} has all its wheels.")


def renew(upgrade: bool) -> None:
    universal = ["--universal", f"--python-version={PYTHONS[0]}", "--fork-strategy=fewest"]
    python = (ROOT / "binder/runtime.txt").read_text("utf-8").strip().removeprefix("python-")
    on_binder = [f"--python-version={python}", "--python-platform=x86_64-manylinux_2_28"]
    with TemporaryDirectory() as folder:
        # uv keeps the versions in its output file wherever they still do.
        kept = Path(folder, "constraints.txt")
        kept.write_text("" if upgrade else CONSTRAINTS.read_text("utf-8"), "utf-8")
        pins = resolve(requirements(*EXTRAS), *universal, f"--output-file={kept}")
        CONSTRAINTS.write_text(HEADER.format("every system") + pins, "utf-8")
        pins = resolve(requirements("lab") + BINDER, *on_binder, f"--output-file={kept}")
        (ROOT / "binder/constraints.txt").write_text(HEADER.format("Binder") + pins, "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["check", "renew"])
    parser.add_argument("--upgrade", action="store_true", help="renew to the newest versions")
    arguments = parser.parse_args()
    if arguments.job == "renew":
        renew(arguments.upgrade)
    check()
