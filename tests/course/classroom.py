"""A course folder with made-up students, and the downloads that an LMS would give."""

import csv
import io
import json
import re
import shutil
import zipfile
from contextlib import chdir, redirect_stdout, suppress
from pathlib import Path

from kddtools.course.commands import main

REPOSITORY = Path(__file__).parents[2]
BUNDLED = REPOSITORY / "notebooks" / "homework"
LECTURE, LINEAR = "00_one_lecture", "01_linear_regression"
CANVAS_HEADER = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
MOODLE_HEADER = [
    *["Identifier", "Full name", "ID number", "Email address", "Status", "Grade", "Maximum grade"],
    *["Grade can be changed", "Last modified (submission)", "Online text"],
    *["Last modified (grade)", "Feedback comments"],
]


class Notebook:
    """A notebook as a student edits it. Cells go by their IDs."""

    def __init__(self, path):
        self.json = json.loads(path.read_bytes())
        self.cells = self.json["cells"]

    def at(self, id):
        return [cell.get("id") for cell in self.cells].index(id)

    def source(self, id):
        return "".join(self.cells[self.at(id)]["source"])

    def set(self, **sources):
        for id, source in sources.items():
            self.cells[self.at(id)]["source"] = source
        return self

    def edit(self, id, old, new):
        assert old in self.source(id)
        return self.set(**{id: self.source(id).replace(old, new)})

    def write(self, answer):
        return self.edit("explanation", "YOUR ANSWER HERE", answer)

    def add(self, after, source, kind="code", **more):
        cell = {"cell_type": kind, "id": f"new-{len(self.cells)}", "metadata": {}, "source": source}
        cell |= {"outputs": [], "execution_count": None} if kind == "code" else {}
        self.cells.insert(self.at(after) + 1, cell | more)
        return self

    def delete(self, *ids):
        for id in ids:
            del self.cells[self.at(id)]
        return self

    def strip(self, *keys):
        for cell in self.cells:
            cell.update(metadata={})
            for key in keys:
                del cell[key]
        return self

    def run(self):
        """Run all, and save what the cells print. Pictures are left out, as they are slow."""
        names = {}
        for cell in self.cells:
            source = "".join(cell["source"])
            if cell["cell_type"] == "code" and "hw.ready" not in source:
                with redirect_stdout(io.StringIO()) as printed, suppress(Exception):
                    exec(source, names)
                lines = printed.getvalue().splitlines(keepends=True)
                cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": lines}]
        return self

    def __bytes__(self):
        return json.dumps(self.json).encode()


class Course:
    def __init__(self, path):
        self.path = path

    @classmethod
    def copy_of(cls, folder, path):
        return cls(shutil.copytree(folder, path))

    def run(self, *arguments):
        with chdir(self.path), redirect_stdout(io.StringIO()) as printed:
            main([str(argument) for argument in arguments])
        return printed.getvalue()

    def master(self, name=LINEAR):
        return Notebook(self.path / "source" / name / f"{name}.ipynb")

    def blank(self, name=LINEAR):
        return Notebook(self.path / f"{name}.ipynb")

    def solved(self, student, name=LINEAR, copy=None):
        """A student copy with every autograded answer right."""
        notebook, master = copy or self.blank(name), self.master(name)
        for cell in master.cells:
            if cell["cell_type"] == "code" and cell["metadata"].get("nbgrader", {}).get("solution"):
                lines = master.source(cell["id"]).splitlines()
                notebook.set(**{cell["id"]: "\n".join(x for x in lines if "###" not in x)})
        return notebook.set(student_id=f'STUDENT_ID = "{student}"')

    def hand_in(self, folder, notebook, name=LINEAR, file=None):
        path = self.path / "submitted" / folder / name / (file or f"{name}.ipynb")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(bytes(notebook))
        return path

    def table(self, place):
        with (self.path / place).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))

    def save_table(self, place, rows, encoding="utf-8", **dialect):
        with (self.path / place).open("w", encoding=encoding, newline="") as file:
            csv.writer(file, **dialect).writerows(rows)
        return place

    def save_zip(self, place, files):
        with zipfile.ZipFile(self.path / place, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, bytes(content))
        return place

    def scores(self, name=LINEAR):
        return {row[3]: float(row[9]) for row in self.table("grades.csv") if row[0] == name}

    def answers(self, name=LINEAR):
        return {row[0]: row[1] for row in self.table(f"marking/{name}/explanation.csv")[2:]}

    def mark(self, student, mark, comment="", name=LINEAR):
        rows = self.table(place := f"marking/{name}/explanation.csv")
        [row] = [row for row in rows if row[0] == student]
        row[2:4] = mark, comment
        self.save_table(place, rows)

    def uploaded(self):
        return [row[-1] for row in self.table("upload/grades.csv")[1:]]

    def save_master(self, master, name=LINEAR):
        (self.path / "source" / name / f"{name}.ipynb").write_bytes(bytes(master))

    def feedback(self, student, name=LINEAR):
        return (self.path / "feedback" / student / name / f"{name}.html").read_text("utf-8")


def lines_about(student, report):
    return re.findall(rf"^(?:{student}|[^:\n]* \({student}\)): (.*)", report, re.MULTILINE)


def canvas_roster(*students, points="20.00"):
    """A gradebook export. Each student is a name, a Canvas ID, a login and a present grade."""
    return [
        [*CANVAS_HEADER, "Quiz 1 (76)", "Homework 1 (77)", "Current Score"],
        ["", "", "", "", "", "", "Manual Posting", ""],
        ["    Points Possible", "", "", "", "", "20.00", points, "(read only)"],
        *[
            [name, id, f"00{id}9", login, "A", "5", grade, ""]
            for name, id, login, grade in students
        ],
        ["Student, Test", "999", "", "0a1b2c", "A", "", "", ""],
    ]


def moodle_row(number, name, id, status="Submitted for grading", grade="", text="", most="20.00"):
    dates = ["Monday, 1 March 2027, 9:00 AM", text, "-"]
    identity = [f"Participant {number}", name, id, f"{id}.mail@example.edu"]
    return [*identity, status, grade, most, "Yes", *dates, "<p>Seen.</p>"]
