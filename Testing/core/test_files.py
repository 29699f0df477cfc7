"""Files are written whole, and text survives a spreadsheet's rules."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lnfs.files import read_csv, write_csv, write_text


@given(st.lists(st.text("=+-@'\t\r\n\",a é", max_size=4), min_size=2, max_size=2))
def test_any_text_reads_back(tmp_path_factory, cells):
    path = tmp_path_factory.getbasetemp() / "text.csv"
    write_csv(path, ["a", "b"], [cells])
    assert read_csv(path) == [{"a": cells[0], "b": cells[1]}]


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    write_text(tmp_path / "a", ["old"])
    with pytest.raises(TypeError):
        write_text(tmp_path / "a", ["new", None])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_file_that_is_held_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    refusals, replace = [PermissionError()] * 2, Path.replace

    def held(source, target):
        if refusals:
            raise refusals.pop()
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", held)
    write_text(tmp_path / "a", ["new"])
    assert (tmp_path / "a").read_text() == "new"
