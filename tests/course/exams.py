"""A course with an instructor's own questions, for the exam and the quiz."""

from tests.course.classroom import Course

#: It would mean something in HTML, XML, Markdown, TeX, text2qti or Moodle's embedded answers.
AWKWARD = r"""<b>x</b> & ]]> $5 or $6 *a* `b` {1:SA:=c} ~ # [["0"]] ![i](no.png) \(d\) "é" --"""
OWN = f"""
AWKWARD = {AWKWARD!r}

def table(draw):
    return f"The height is {{draw.integers(1, 10**6)}}."

@question
def awkward(draw):
    n = draw.integers(2, 10**6)
    text = f"Give {{n}} and 0. {{AWKWARD}}\\n1. GROUP\\n= 5"
    slips = {{"1 < 2 & <i>so</i> ~ #on": [-n, 0]}}
    return Ask(text, [n, 0], slips, working=AWKWARD, labels=["<n>", "{{0}}"])

@question
def pick(draw):
    options = {{AWKWARD: "<u>Yes</u>", "No": AWKWARD}}
    return Ask(f"Which? {{AWKWARD}}", AWKWARD, choices=options)

@question
def shared(words):
    return Ask("What is the height?", int(words.split()[-1][:-1]), within=0)

@question
def few(draw):
    n = draw.integers(1, 4)
    return Ask(f"Halve {{n}}.", n / 2)

@question
def tiny(draw):
    n = draw.integers(11, 49)
    return Ask(f"Divide {{n}} by a million.", n / 1e6)

@question
def double(draw):
    wrong = {{"That is the square.": lambda x: x * x}}
    def twice(x):
        return 2 * x
    return Ask("Write double(x).", twice, wrong, inputs=lambda draw: [3, 5])

hw.add(awkward, pick, few, tiny, double, points=2.5)
@question
def third(draw):
    return Ask("What is 2 / 3?", 2 / 3, {{"One.": 1 / 3, "Two.": 1 / 3}}, decimals=2)

print("Good luck.")
hw.add(shared, numbers=table)
hw.add(third)
"""


def set_questions(course, source):
    master = course.path / "source/week/week.ipynb"
    master.write_bytes(bytes(course.master("week").set(first=source)))


def course_with_own_questions(folder):
    course = Course(folder)
    course.run("new", "week")
    set_questions(course, OWN)
    return course
