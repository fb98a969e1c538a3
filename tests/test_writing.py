import ast
import os
from pathlib import Path

import pytest

import varsel_teach
from varsel_teach.writing import write_file, write_files

WRITERS = {"write_text", "write_bytes", "to_csv", "copyfile", "copy2", "write"}


def writes(code):
    for call in ast.walk(ast.parse(code)):
        if isinstance(call, ast.Call):
            name = getattr(call.func, "attr", None)
            opens = (name or getattr(call.func, "id", None)) == "open"
            modes = {getattr(a, "value", None) for a in call.args if isinstance(a, ast.Constant)}
            if name in WRITERS or (opens and modes - {"r", "rb"}):
                return True
    return False


def test_every_file_is_written_through_one_module():
    assert all(map(writes, ["path.write_text(x)", "open(path, 'w')", "path.open('ab')"]))
    paths = Path(varsel_teach.__file__).parent.rglob("*.py")
    assert [path.name for path in paths if writes(path.read_text("utf-8"))] == ["writing.py"]


def test_a_failure_replaces_nothing_and_names_its_file(tmp_path):
    first, second = write_file(tmp_path / "a.csv", "old"), tmp_path / "b.csv"
    second.mkdir()
    with pytest.raises(IsADirectoryError, match=r"b\.csv"):
        write_files({first: b"new", second: b"new"}, keeping=[first])
    assert (first.read_text(), sorted(tmp_path.iterdir())) == ("old", [first, second])


def test_only_a_different_file_is_kept(tmp_path):
    for content in ("one", "one", "two", "three"):
        write_file(tmp_path / "a.csv", content, keep=True)
    assert [path.read_text() for path in sorted(tmp_path.iterdir())] == ["one", "two", "three"]


@pytest.mark.skipif(os.name != "posix", reason="POSIX permissions")
def test_links_and_permissions_are_kept(tmp_path):
    (private := write_file(tmp_path / "private", "old")).chmod(0o600)
    (link := tmp_path / "link").symlink_to(private)
    write_file(link, "new")
    assert (private.read_text(), private.stat().st_mode & 0o777) == ("new", 0o600)
