import shutil

import pytest

from kddtools.course import own_questions
from kddtools.course.marks.gradebook import Gradebook
from kddtools.course.master import find_masters
from tests.course.classroom import BUNDLED, LINEAR, Course


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """A course on which nbgrader has done its slow part, once for all tests."""
    course = Course.copy_of(BUNDLED, tmp_path_factory.mktemp("courses") / "Łukasz's course")
    for name in ("02_perceptron", "03_logistic_regression"):
        shutil.rmtree(course.path / "source" / name)
    course.run("release", "--term", "spring-2027")
    book = Gradebook(find_masters(course.path)[LINEAR])
    book.describe_master()
    book.db.close()
    return course


@pytest.fixture
def course(released, tmp_path):
    return Course.copy_of(released.path, tmp_path / released.path.name)


@pytest.fixture
def without_hash_seeds(monkeypatch):
    """Each hash seed costs a process, so only the tests about them use any."""
    monkeypatch.setattr(own_questions, "HASH_SEEDS", [])
