from typing import Any


def forget_copied_cells(notebook: Any, resources: Any) -> tuple[Any, Any]:
    """nbgrader empties a copied cell's metadata, and would then stop the whole run over it."""
    for cell in notebook.cells:
        if cell.metadata.get("nbgrader") == {}:
            del cell.metadata["nbgrader"]
    return notebook, resources


c = get_config()  # noqa: F821
c.Autograde.sanitize_preprocessors.insert(-1, forget_copied_cells)
# nbgrader's own stub raises an error, which would stop an untouched template at its first question.
c.ClearSolutions.code_stub = {"python": "# Your answer goes in this cell."}
# Plain `nbgrader autograde` runs a notebook in autograded/ID/NAME, so it knows the sender's ID too.
c.Execute.extra_arguments = [
    "--HistoryManager.hist_file=:memory:",
    "--IPKernelApp.code_to_run=import os, pathlib, kddlib.homework\n"
    "if os.environ.get('NBGRADER_EXECUTION') == 'autograde':\n"
    "    kddlib.homework.Sheet.grade_for([pathlib.Path.cwd().parent.name])",
]
