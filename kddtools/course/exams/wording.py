"""A question's plain text as HTML, in which it stays text."""

import itertools
import re

from markupsafe import Markup

#: HTML, Markdown, TeX and Moodle's embedded answers each give a meaning to some of these.
SPECIAL = re.compile(r"""[&<>"'{}\[\]\\$`*_~|#]""")
#: XML cannot hold these at all.
CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
GAP = re.compile(r" {2,}|\t")
CELL = '<{tag} style="padding: 1px 12px; border: 1px solid #888; text-align: right">{text}</{tag}>'


def escaped(text: str) -> str:
    """One line of text."""
    line = CONTROLS.sub(" ", " ".join(text.splitlines()))
    return SPECIAL.sub(lambda found: f"&#{ord(found[0])};", line)


def as_html(text: str) -> Markup:
    """Lines stay lines, and columns that are lined up with spaces stay columns."""
    blocks = []
    for has_gaps, group in itertools.groupby(text.splitlines(), lambda row: bool(GAP.search(row))):
        lines = list(group)
        blocks.append(_columns(lines) if has_gaps else f"<p>{'<br>'.join(map(escaped, lines))}</p>")
    return Markup("".join(blocks))


def _columns(lines: list[str]) -> str:
    rows = [GAP.split(line.strip()) for line in lines]
    if len(rows) < 2 or len(rows[0]) < 2 or any(len(row) != len(rows[0]) for row in rows):
        return f"<pre>{'<br>'.join(map(escaped, lines))}</pre>"
    html = ""
    for number, row in enumerate(rows):
        cells = (CELL.format(tag="td" if number else "th", text=escaped(cell)) for cell in row)
        html += f"<tr>{''.join(cells)}</tr>"
    return f'<table style="border-collapse: collapse; margin: 0.5em 0">{html}</table>'
