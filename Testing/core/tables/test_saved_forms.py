"""A table gives the same result however it was saved, or a message with the cause."""

import gzip
import re
import unicodedata
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lnfs.errors import InputError
from lnfs.files import write_csv
from lnfs.inputs import load_table
from lnfs.tables import formats
from lnfs.tables.sheet import read_sheet
from support.tables import CLEAN, assert_same, load, refusal, write

HEADER, BODY = CLEAN.split("\n", 1)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
FORMS = {
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "byte order mark": "\ufeff" + CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": GERMAN,
    "decimal commas under a title with commas": "Neck nodes, 2024\nread by A, B\n" + GERMAN,
    "quoted decimal commas": re.sub(r"(-?\d+)\.(\d+)", r'"\1,\2"', CLEAN),
    "thousands points": GERMAN.replace("1234,", "1.234,").replace("5400", "5.400"),
    "thousands spaces": GERMAN.replace("1234,", "1\xa0234,"),
    "thousands commas": CLEAN.replace("1234.567", '"1,234.567"'),
    "typographic minus": CLEAN.replace("-26", "−26"),
    "separator line": "sep=;\n" + GERMAN,
    "title rows": "Neck nodes,,,,,,,\n\nPatient:,all\nExported,2024\n" + CLEAN,
    "group names above the header": "Who,,,,Values,,,\n" + CLEAN,
    "row of units": f"{HEADER}\n,,,,mm,mm³,-,HU\n{BODY}",
    "empty rows": CLEAN.replace("\nP2", "\n\n,,,,,,,\n  \nP2") + ",,,\n" * 5,
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "stray spaces": CLEAN.replace(",", " , ").replace("\nP2", "\n\xa0P2"),
    "capitals": HEADER.upper() + "\n" + BODY.replace("pathologic", "PATHOLOGIC"),
    "names as words": HEADER.replace("_", " ") + "\n" + BODY,
    "names as R changes them": CLEAN.replace("wavelet-", "wavelet."),
    "accents as macOS stores them": unicodedata.normalize("NFD", CLEAN),
    "two files joined": CLEAN.replace("\nP2", f"\n{HEADER}\nP2"),
}


@pytest.fixture
def clean(tmp_path):
    return load(tmp_path, CLEAN)


def test_a_clean_table_is_read_as_it_stands(clean):
    assert clean.patients == ("P1", "P1", "P2", "P3")
    assert clean.nodes == ("Knoten ä", "II b", "III", "IV")
    assert clean.classes == ("pathologic", "non-pathologic", "ecs", "")
    assert clean.names == tuple(HEADER.split(",")[5:])
    assert clean.short_axis.tolist() == [12.5, 6.25, 21, 5.5]
    assert clean.values[:2].tolist() == [[1234.567, 0.45, -26.25], [210.25, 0.61, 3e-05]]
    assert (clean.excluded, clean.notes) == ((), ())


@pytest.mark.parametrize("form", FORMS)
def test_the_way_of_saving_changes_nothing(tmp_path, clean, form):
    assert_same(load(tmp_path, FORMS[form]), clean)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_excels_encodings_are_read_under_a_non_ascii_path(tmp_path, clean, encoding):
    assert_same(load_table(write(tmp_path, GERMAN, "Hälse 淋巴.CSV", encoding)), clean)


def test_gzip_workbook_and_dataframe_agree_with_csv(tmp_path, clean):
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    frame = pd.read_csv(write(tmp_path, CLEAN))
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        pd.DataFrame([["Read by A"]]).to_excel(book, sheet_name="Notes", index=False, header=False)
        frame.to_excel(book, sheet_name="Nodes", index=False, startrow=3, startcol=1)
    indexed = frame.convert_dtypes().set_index(["patient", "scan"])
    for source in (tmp_path / "t.csv.gz", tmp_path / "t.xlsx", frame, indexed):
        assert_same(load_table(source), clean)


@pytest.mark.parametrize(
    ("name", "encoding"), [("Узел", "cp1251"), ("węzeł złośliwy", "cp1250"), ("颈部", "gbk"), ("λεμφαδένας", "cp1253")]
)
def test_text_in_another_code_page_is_refused_not_garbled(tmp_path, name, encoding):
    path = write(tmp_path, CLEAN.replace("ä", "").replace("III", name), encoding=encoding)
    assert 'line 4: the file does not say which alphabet it uses. Save it as "CSV UTF-8"' in refusal(load_table, path)


def test_a_formula_counts_by_its_saved_result_and_is_refused_without_one(tmp_path):
    book = openpyxl.Workbook()
    for row in (["patient", "class", "a", "b"], ["p", "ecs", "=1+1", '=""']):
        book.active.append(row)
    book.save(tmp_path / "script.xlsx")
    assert "cell C2: a formula without a saved result" in refusal(load_table, tmp_path / "script.xlsx")
    with zipfile.ZipFile(tmp_path / "script.xlsx") as old, zipfile.ZipFile(tmp_path / "excel.xlsx", "w") as new:
        for name in old.namelist():
            saved = re.sub(rb"1\+1</f><v( ?/>|></v>)", b"1+1</f><v>2</v>", old.read(name))
            new.writestr(name, saved.replace(b'<c r="D2">', b'<c r="D2" t="str">'))
    assert list(read_sheet(tmp_path / "excel.xlsx").rows[0]) == ["p", "ecs", "2", ""]


def test_an_image_and_a_transposed_table_are_called_so(tmp_path):
    assert "an image, not a table" in refusal(load_table, write(tmp_path, "", "ct.nii.gz"))
    text = "patient,P1,P1\n" + "".join(f"original_glcm_{name},1,2\n" for name in "ABCDEF")
    assert "Transpose it" in refusal(load, tmp_path, text)


def test_a_workbook_with_two_tables_is_refused(tmp_path):
    frame = pd.read_csv(write(tmp_path, CLEAN))
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        frame.to_excel(book, sheet_name="Train")
        frame.to_excel(book, sheet_name="Test")
    assert "'Train', 'Test'" in refusal(load_table, tmp_path / "t.xlsx")


def test_line_numbers_count_skipped_rows_and_line_breaks_in_cells(tmp_path):
    sheet = read_sheet(write(tmp_path, 'Title\n\npatient,class,note\na,1,"two\nlines"\n\nb,0,\n'))
    assert sheet.lines == (4, 7)


@given(st.lists(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0")), min_size=1, max_size=5))
def test_any_text_that_we_write_is_read_back(tmp_path_factory, texts):
    path = tmp_path_factory.mktemp("text") / "t.csv"
    texts = [unicodedata.normalize("NFC", text).strip() for text in [*texts, "=1+1", "'-a", "a;b;c;d"]]
    write_csv(path, ["node", "text", "value"], [["n", text, 1.5] for text in texts])
    assert list(read_sheet(path).columns["text"]) == texts


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        (HEADER, "no rows below its header"),
        (CLEAN[:-12], "line 5: 6 cells, but the header names 8"),
        (CLEAN[:-22], "line 5: 3 cells"),
        (CLEAN.replace("0.61", "0,61"), "line 3: 9 cells"),
        (CLEAN.replace("II b", '"II b'), "line 3: not a table row"),
        (CLEAN + "Total,,,,45,7025,2,45\n", "line 6: 'Total' starts a row of totals"),
        (CLEAN.replace("scan", "node"), "several columns are named 'node'"),
        (CLEAN.replace("0.61", "about 0.6"), "line 3, column 'original_glcm_Id': 'about 0.6' is not a number"),
        (CLEAN.replace("0.61", "6_1"), "'6_1' is not a number"),
        (CLEAN.replace("210.25", '"1,210"'), "line 3, column 'original_shape_MeshVolume': '1,210' could mean"),
        (GERMAN.replace("210,25", "1.210"), "'1.210' could mean 1.210 or 1210"),
        (GERMAN.replace("210,25", "2.102.512.345"), "taken its decimal mark for a thousands separator"),
    ],
)
def test_a_doubtful_table_is_refused_with_place_and_cause(tmp_path, text, message):
    assert message in refusal(load, tmp_path, text)
    assert refusal(load, tmp_path, text).startswith(str(tmp_path / "table.csv"))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (gzip.compress(CLEAN.encode())[:-20], "damaged or cut short"),
        (b"PK\x03\x04" + bytes(50), "not an xlsx workbook"),
        (b"\xd0\xcf\x11\xe0" + bytes(50), "old (.xls)"),
        (np.arange(200).tobytes(), "not a table"),
    ],
)
def test_a_file_of_another_kind_is_refused(tmp_path, data, message):
    (tmp_path / "t.csv").write_bytes(data)
    assert message in refusal(load_table, tmp_path / "t.csv")


def test_a_missing_file_and_a_wrong_object_are_refused(tmp_path):
    assert "nothing.csv: No such file" in refusal(load_table, tmp_path / "nothing.csv")
    assert "got ndarray" in refusal(load_table, np.zeros((3, 3)))


@pytest.mark.parametrize(
    ("rows", "columns", "message"),
    [
        (100_001, 2, "100,000 rows"),
        (3_000_000, 2, "100,000 rows"),
        (2, 20_001, "20,000 columns"),
        (600, 19_000, "cells"),
    ],
)
def test_a_table_past_a_limit_is_refused(tmp_path, rows, columns, message):
    text = ",".join(f"c{at}" for at in range(columns)) + ("\n1" + ",1" * (columns - 1)) * rows
    assert message in refusal(load, tmp_path, text)


def test_the_size_limit_holds_after_unpacking(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "MAX_BYTES", 2**20)
    (tmp_path / "t.gz").write_bytes(gzip.compress(b"1," * 2**20))
    with zipfile.ZipFile(tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("sheet.xml", "1," * 2**20)
    for name in ("t.gz", "t.xlsx"):
        assert "larger than 1 MB unpacked" in refusal(load_table, tmp_path / name)


@given(st.lists(st.tuples(st.integers(0, len(CLEAN)), st.integers(0, 30), st.text(',;"\n\r\t .-_1a²', max_size=3))))
def test_a_garbled_table_gives_a_table_or_a_message(tmp_path_factory, edits):
    text = CLEAN
    for start, length, new in edits:
        text = text[:start] + new + text[start + length :]
    try:
        table = load(tmp_path_factory.mktemp("garbled"), text, for_prediction=True)
    except InputError:
        return
    assert table.values.shape == (len(table.classes), len(table.names))
