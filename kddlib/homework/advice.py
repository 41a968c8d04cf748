"""Slips that end a cell in an error before any check can see the answer."""

import re
import sys
from typing import Any


def advice(error: BaseException | None, source: str) -> str:
    """A sentence to follow the error of the cell `source`, or "" if there is none to add."""
    if isinstance(error, SyntaxError) and any(dash in str(error) for dash in "−–"):
        return "The minus sign − was pasted from text. Python needs the - of your keyboard."
    if isinstance(error, NameError | SyntaxError) and "STUDENT_ID" in source:
        return 'Put your ID between quotes, as in STUDENT_ID = "ab123", and run that cell first.'
    letter = re.search(r"(?m)^\w+ *= *([A-Ha-h]) *(#.*)?$", source)
    if isinstance(error, NameError) and letter and error.name == letter[1]:
        return f'If you mean the choice {letter[1]}, put it between quotes: "{letter[1]}".'
    return ""


def advise_after_cells() -> None:
    def advise(result: Any) -> None:
        error = result.error_before_exec or result.error_in_exec
        if sentence := advice(error, result.info.raw_cell):
            print(sentence)

    # A page has no IPython, and calls `advice` itself.
    if (ipython := sys.modules.get("IPython.core.getipython")) and (shell := ipython.get_ipython()):
        shell.events.register("post_run_cell", advise)
