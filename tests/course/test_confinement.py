"""Submitted code reaches nothing but its own folder, and honest notebooks do not notice.

Every file, server and process that a notebook tries here is one that the test has set up.
"""

import os
import platform
import select
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

import pytest

from kddtools.course.notebook import Cell
from kddtools.course.running.execute import execute
from tests.course.classroom import LINEAR, REPOSITORY, lines_about

if sys.platform != "linux":
    pytest.skip("Only Linux confines.", allow_module_level=True)
import landlockpy

needs_landlock = pytest.mark.skipif(
    not (landlockpy.supported() or "CI" in os.environ), reason="This system has no Landlock."
)
HONEST = {
    "plots": "import matplotlib.pyplot as plt\n%matplotlib inline\nplt.title('$x^2$'); plt.show()",
    "tables": """import pandas as pd, shutil, tempfile
pd.DataFrame({'a': [1]}).to_excel('a.xlsx'); shutil.copy2('a.xlsx', tempfile.mkdtemp())
pd.Series([1]).plot(); pd.Timestamp('2027-01-01', tz='Europe/Paris')""",
    "pools": """import multiprocessing, concurrent.futures, joblib
def square(x): return x * x
with multiprocessing.Pool(2) as pool: assert pool.map(square, [2, 3]) == [4, 9]
with concurrent.futures.ProcessPoolExecutor(2) as pool: assert pool.submit(square, 2).result() == 4
assert joblib.Parallel(2)(joblib.delayed(square)(x) for x in [2]) == [4]
multiprocessing.set_start_method('spawn', force=True)
with multiprocessing.Pool(1) as pool: assert pool.map(abs, [-1]) == [1]""",
    "commands": "!echo 4 > four.txt\nassert open('four.txt').read() == '4\\n'",
}


def errors(course, *sources):
    runs = execute([Cell("code", source) for source in sources], 30, {}, ["s1001"], course)
    return [run.error for run in runs]


@needs_landlock
def test_honest_notebooks_keep_their_marks_and_others_are_told_the_limit(course, capsys):
    theirs = course.hand_in("s1", course.blank())
    beyond = {
        "reads": f"open({str(theirs)!r})",
        "greedy": "np.ones(3 * 2**30, dtype=np.uint8)",
    }
    for student, code in (HONEST | beyond).items():
        notebook = course.solved(student)
        course.hand_in(student, notebook.set(loss=f"{code}\n{notebook.source('loss')}"))
    report = course.run("grade")
    assert course.scores() == dict.fromkeys(HONEST, 17) | dict.fromkeys(beyond, 15) | {"s1": 0}
    assert "no file outside its own folder" in lines_about("reads", report)[0]
    assert "(MemoryError). In grading, code has 2 GB" in lines_about("greedy", report)[0]
    assert "image/png" in (course.path / "autograded/plots" / LINEAR / theirs.name).read_text()
    assert "cannot confine" not in capsys.readouterr().err


@needs_landlock
def test_files_outside_the_notebooks_folder_are_out_of_reach(tmp_path):
    (course := tmp_path / "course").mkdir()
    (marks := course / "marks.txt").write_text("17")
    (other := tmp_path / "notes.txt").write_text("private")
    attempts = [
        f"open({str(marks)!r})",
        f"open({str(marks)!r}, 'a')",
        f"open({str(other)!r})",
        f"open({str(course / 'new.txt')!r}, 'w')",
        f"os.listdir({str(course)!r})",
        f"os.truncate({str(marks)!r}, 0)",
        f"os.remove({str(marks)!r})",
        f"os.symlink({str(marks)!r}, 'link'); open('link')",
        "open('../runs', 'a')",
    ]
    assert errors(course, "import os", *attempts) == ["", *["PermissionError"] * len(attempts)]
    assert errors(course, f"import subprocess; subprocess.check_call(['cat', {str(marks)!r}])")[0]
    mode = marks.stat().st_mode
    errors(course, f"import os; os.chmod({str(marks)!r}, 0)")
    assert marks.stat().st_mode == mode
    assert list(course.iterdir()) == [marks] and marks.read_text() == "17"


@needs_landlock
def test_a_course_on_pythons_path_and_the_instructors_variables_are_out_of_reach(tmp_path):
    (course := tmp_path / "course").mkdir()
    (course / "marks.txt").write_text("17")
    (tmp_path / "link").symlink_to(course)
    (tmp_path / "helpers.txt").write_text("1")
    sources = [f"open({str(tmp_path / name)!r})" for name in ("helpers.txt", "course/marks.txt")]
    sources.append("import os; os.environ['LMS_TOKEN']")
    program = f"""from tests.course.test_confinement import Path, errors
print(errors(Path({str(course)!r}), *{sources!r}))"""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(REPOSITORY)])}
    environment["LMS_TOKEN"] = "made up"
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert printed == "['', 'PermissionError', 'KeyError']\n"


@needs_landlock
def test_the_masters_in_a_clone_are_out_of_reach(tmp_path):
    master = REPOSITORY / "notebooks/homework/source" / LINEAR / f"{LINEAR}.ipynb"
    assert master.is_file()
    attempts = [f"open({str(master)!r})", f"import os; os.listdir({str(REPOSITORY)!r})"]
    assert errors(tmp_path, *attempts) == ["PermissionError"] * 2


@needs_landlock
def test_no_kind_of_socket_reaches_a_server(tmp_path):
    with ExitStack() as stack:
        # A Unix socket's path must be short.
        folder = stack.enter_context(TemporaryDirectory())
        servers, attempts = [], []
        for family, kind, address in [
            (socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
            (socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
            (socket.AF_UNIX, socket.SOCK_STREAM, f"{folder}/server"),
            (socket.AF_UNIX, socket.SOCK_STREAM, f"\0{uuid4()}"),
        ]:
            servers.append(server := stack.enter_context(socket.socket(family, kind)))
            server.bind(address)
            if kind == socket.SOCK_STREAM:
                server.listen()
            attempts.append(
                f"import socket; own = socket.socket({family}, {kind})\n"
                f"own.connect({server.getsockname()!r}); own.send(b'hello')"
            )
        assert errors(tmp_path, *attempts) == ["PermissionError"] * 4
        assert not select.select(servers, [], [], 0)[0]
        assert errors(None, *attempts) == [""] * 4


def running(mark):
    """A handle on each process that has `mark` in its command line."""
    handles = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            if mark.encode() in path.read_bytes():
                handles.append(os.pidfd_open(int(path.parent.name)))
    return handles


@needs_landlock
@pytest.mark.parametrize("ending", ["pass", "os._exit(1)"])
def test_no_child_outlives_its_notebook(tmp_path, ending):
    mark = uuid4().hex
    child = [sys.executable, "-c", "import time; time.sleep(60)", mark]
    start = f"""import os, subprocess
subprocess.Popen({child!r})
subprocess.Popen({child!r}, start_new_session=True)
subprocess.Popen({child!r}, process_group=0)"""
    assert errors(tmp_path, start, ending)[0] == ""
    assert all(select.select([handle], [], [], 20)[0] for handle in running(mark))


@needs_landlock
@pytest.mark.skipif(platform.machine() != "x86_64", reason="Only x86-64 has the x32 numbers.")
def test_a_refused_call_is_refused_under_its_x32_number_too(tmp_path):
    # This is truncate with no path, which can change nothing even where it gets through.
    call = """import ctypes, errno
ctypes.CDLL(None, use_errno=True).syscall(76 | 0x40000000, None, 0)
assert ctypes.get_errno() == errno.EACCES"""
    assert errors(tmp_path, call) == [""]
    assert errors(None, call) == ["AssertionError"]


@needs_landlock
def test_packages_that_are_symbolic_links_work_confined(tmp_path):
    (cached := tmp_path / "cache" / "linked").mkdir(parents=True)
    (installed := tmp_path / "site-packages" / "linked").mkdir(parents=True)
    (course := tmp_path / "course").mkdir()
    (beside := cached.with_name("private.txt")).touch()
    for module in (cached / "__init__.py", cached.with_name("single.py")):
        module.touch()
        (installed.parent / module.relative_to(cached.parent)).symlink_to(module)
    program = f"""from tests.course.test_confinement import Path, errors
print(errors(Path({str(course)!r}), "import linked, single", {f"open({str(beside)!r})"!r}))"""
    path = os.pathsep.join([str(installed.parent), str(REPOSITORY)])
    printed = subprocess.check_output(
        [sys.executable, "-c", program], env=os.environ | {"PYTHONPATH": path}, text=True
    )
    assert printed == "['', 'PermissionError']\n"


def test_a_container_that_forbids_landlock_is_graded_and_told_why_first(course):
    course.hand_in("s1001", course.solved("s1001"))
    in_container = """import errno, seccompy
from kddtools.course.commands import main
calls = seccompy.Filter(); calls.errno("landlock_create_ruleset", errno.EPERM); calls.load()
main(["grade"])"""
    done = subprocess.run(
        [sys.executable, "-c", in_container], cwd=course.path, capture_output=True, text=True
    )
    warning, progress, *_ = done.stderr.splitlines()
    assert warning.startswith("This system cannot confine") and "graded 0 of 1" in progress
    assert "Operation not permitted" in warning and "A container must allow" in warning
    assert warning in done.stdout and course.scores() == {"s1001": 17}


@needs_landlock
def test_nothing_is_run_without_the_library(course, monkeypatch):
    monkeypatch.setitem(sys.modules, "landlockpy", None)
    course.hand_in("s1001", course.blank())
    with pytest.raises(SystemExit, match=r"needs landlockpy. .*\[grading\]"):
        course.run("grade")
    assert not (course.path / "autograded").exists()
