"""What a notebook's first cell has to load, and what the views' scripts may import."""

import subprocess
import sys

import pytest

from kddlib.live.bundle import joined

OPENS_A_CHOOSER = """
import sys, kddlib as kdd
kdd.explore.own_data("linear").answer({})
print(*[name for name in sys.modules if name.startswith("kddlib.data.reader.")])
kdd.load
print("kddlib.data.reader.table" in sys.modules)"""


def test_the_reader_waits_for_the_first_file():
    printed = subprocess.check_output([sys.executable, "-c", OPENS_A_CHOOSER], text=True)
    assert printed.split() == ["kddlib.data.reader.errors", "True"]


def test_scripts_are_joined_without_their_imports_and_exports(tmp_path):
    (tmp_path / "a.js").write_text("export const a = 1;\nexport async function b() {}\n")
    (tmp_path / "view.js").write_text('import {\n  a,\n  b,\n} from "./a.js";\nb(a);\n')
    assert joined(tmp_path) == "const a = 1;\nasync function b() {}\nb(a);\n"


@pytest.mark.parametrize(
    "line",
    [
        'import { a as b } from "./a.js";',
        'import * as a from "./a.js";',
        'import a from "./a.js";',
        'import { a } from "d3";',
        'import { a } from "./absent.js";',
        'import { a } from "../a.js";',
        'const a = await import("./a.js");',
        "export default 1;",
        'export { a } from "./a.js";',
    ],
)
def test_a_script_that_cannot_be_joined_is_refused(tmp_path, line):
    (tmp_path / "view").mkdir()
    for path in ("a.js", "view/a.js"):
        (tmp_path / path).write_text("export const a = 1;\n")
    (tmp_path / "view/view.js").write_text(f"{line}\n")
    with pytest.raises(ValueError, match="view.js cannot be joined"):
        joined(tmp_path / "view")
