import kddlib as kdd
from kddlib.live.upload import File
from tests.explore.hands import open_widgets, words

CSV = b"hours;sleep;major;passed\n1,5;8;Art;No\n2;5;Law;Yes\n3;7;Math;No\n4;6;Art;Yes\n"
CSV += b"?;6;Law;No\n5;9;Law;Yes\n"


def picked(model, **columns):
    picker = kdd.explore.own_data(model)
    picker.open(File("class.csv", CSV))
    for menu, label in columns.items():
        picker.menus[menu].label = label
    return picker


def test_each_lesson_gets_its_explorer():
    assert picked("linear", x="hours", y="sleep").explorer.name == "descent"
    assert picked("perceptron", x="hours", second="sleep", y="passed").explorer.name == "training"
    assert picked("logistic", x="hours", y="passed").explorer.name == "sigmoid"
    picker = picked("logistic", x="hours", second="sleep", y="passed")
    assert "standardised" in words(picker.explorer)
    assert "5 rows" in picker.upload.message and "Left out 1" in picker.upload.message


def test_the_positive_class_can_be_picked():
    picker = picked("logistic", x="hours", y="major", positive="Art")
    assert picker.data.y.tolist() == [1, 0, 0, 1, 0]


def test_unsuitable_columns_get_the_fit_and_the_reason():
    picker = picked("linear", x="major", y="hours")
    assert picker.explorer is None
    assert "least squares gives" in picker.upload.message
    assert "draws 1 attribute, but the data has 2" in picker.upload.message
    assert "two classes" in picked("logistic", x="hours", y="sleep").upload.message


def test_an_unreadable_file_gets_a_message_and_clears_the_last_one():
    picker = picked("linear", x="hours", y="sleep")
    picker.open(File("empty.csv", b""))
    assert picker.explorer is None and "empty" in picker.upload.message
    assert len(picker.menus["x"].options) == 1


def test_picking_again_leaks_no_widgets():
    before = set(open_widgets())
    picker = picked("linear", x="hours", y="sleep")
    picker.menus["y"].label = "passed"
    picker.close()
    assert set(open_widgets()) == before
