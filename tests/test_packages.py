"""kddlib holds what a notebook imports, and kddtools what an instructor runs."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_only_the_commands_entry_points_import_the_tools():
    importing = {
        path.relative_to(ROOT).as_posix()
        for path in (ROOT / "kddlib").rglob("*.py")
        if re.search(r"""(from |import |import_module\(f?")kddtools""", path.read_text("utf-8"))
    }
    assert importing == {"kddlib/homework/__main__.py", "kddlib/site/__main__.py"}
