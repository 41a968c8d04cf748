import pytest
from jupyterlab.labapp import LabApp

from kddlib.__main__ import main


def test_copies_lessons_and_templates_but_no_masters(tmp_path):
    main([str(tmp_path / "a b"), "--copy-only"])
    copied = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert sorted(path.parent.name for path in copied) == ["a b"] * 3 + ["homework"] * 3
    assert not any("BEGIN SOLUTION" in path.read_text("utf-8") for path in copied)


def test_never_overwrites_and_restores_what_is_missing(tmp_path, capsys):
    main([str(tmp_path), "--copy-only"])
    edited, deleted, _ = sorted(tmp_path.glob("*.ipynb"))
    edited.write_text("my work")
    deleted.unlink()
    main([str(tmp_path), "--copy-only"])
    assert edited.read_text() == "my work" and deleted.exists()
    assert f"Kept your {edited}" in capsys.readouterr().out


@pytest.mark.parametrize("options", [[], ["--port=9"], ["--port", "9"]])
def test_leaves_jupyters_token_and_address_alone(tmp_path, monkeypatch, options):
    launched = []
    monkeypatch.setattr(LabApp, "launch_instance", launched.extend)
    monkeypatch.chdir(tmp_path)
    main(options)
    assert launched == [
        f"--ServerApp.root_dir={tmp_path.resolve() / 'kddlib-lessons'}",
        "--LabApp.default_url=/lab/tree/01_linear_regression.ipynb",
        *options,
    ]


def test_a_folder_that_cannot_be_made_gets_a_message(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match="Cannot put the lessons in"):
        main([str(tmp_path / "file"), "--copy-only"])
