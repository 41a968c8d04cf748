import os
import subprocess
import sys

import pytest
from jupyterlab.labapp import LabApp

from kddlib.__main__ import lessons_folder, main


def test_copies_lessons_and_templates_but_no_masters(tmp_path):
    main([str(tmp_path / "a b"), "--copy-only"])
    copied = list(tmp_path.rglob("*.ipynb"))
    folders = sorted(path.parent.name for path in copied)
    assert folders == ["a b"] * 3 + ["homework"] * 4 + ["lab", "lecture", "revision"]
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


def test_after_an_upgrade_the_new_lessons_open_beside_the_old(tmp_path, monkeypatch, capsys):
    launched, old = [], tmp_path / "01_linear_regression.ipynb"
    monkeypatch.setattr(LabApp, "launch_instance", launched.extend)
    old.write_text("my work on an earlier lesson")
    main([str(tmp_path)])
    (new,) = tmp_path.glob(f"*/{old.name}")
    assert new.read_bytes() == (lessons_folder() / old.name).read_bytes()
    assert f"The new ones are in {new.parent}" in capsys.readouterr().out
    new.write_text("my work on the new one")
    main([str(tmp_path)])
    assert old.read_text() == "my work on an earlier lesson"
    assert [path.read_text() for path in tmp_path.glob(f"*/{old.name}")] == [
        "my work on the new one"
    ]
    assert (
        launched[1] == launched[3] == f"--LabApp.default_url=/lab/tree/{new.parent.name}/{old.name}"
    )


def test_a_folder_whose_name_windows_cannot_print(tmp_path):
    command = [sys.executable, "-m", "kddlib", tmp_path / "Łukasz", "--copy-only"]
    subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, check=True)
    assert len(list(tmp_path.glob("Łukasz/*.ipynb"))) == 3
