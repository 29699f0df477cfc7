import html
from dataclasses import replace

import pytest

from lnfs.report.aliases import Aliases
from lnfs.tables.feature_table import Exclusion
from support.cohorts import node_table
from support.reports import cells, page, section, small_run, text

PATIENTS = ("Zebedee Quux", "MRN-99XQ", "王小明", "Ott", *(f"HNSCC-Q{number}" for number in range(10)))


def planted_table(**options):
    table = node_table(**options)
    patients = tuple(PATIENTS[row // 4] for row in range(len(table)))
    nodes = tuple("left level II" if row % 4 else f"Segmentum{row:02}" for row in range(len(table)))
    return replace(
        table, patients=patients, nodes=nodes, scans=tuple(f"ACCQ{row // 2:02}" for row in range(len(table)))
    )


def handed_on(run):
    """All text of the page and the plots."""
    files = [run.report, *run.folder.glob("*.svg")]
    return html.unescape(" ".join(path.read_text("utf-8") for path in files)).lower()


@pytest.fixture(scope="module")
def aliases(tmp_path_factory):
    return Aliases(small_run(planted_table(), tmp_path_factory.mktemp("run"), target="ecs"))


def test_planted_identifiers_reach_neither_page_nor_plots(tmp_path):
    table = planted_table(classes=("benign", "as Zebedee Quux", "/srv/wardq/ecs"), width=7)
    names = (
        "volume_Segmentum04",
        "MRN-99XQ_original_glcm_Id",
        "王小明的体积",
        r"C:\Wardq\x",
        "ott size",
        "ACCQ03",
        "bottom",
    )
    table = replace(
        table,
        names=names,
        classes=("Lonelyq", *table.classes[1:]),
        excluded=(Exclusion("node", "Goneq", "empty segment", "in /srv/wardq", "Absentq", "ACCQ99"),),
        notes=("Numeric columns left out, unless --include names them: 'weight of Absentq'.",),
    )
    run = small_run(table, tmp_path / "Wardq", selectors="RFE7", by="scan", curve="SDAp")
    said = handed_on(run)
    secrets = (
        *PATIENTS[:3],
        "ott size",
        "HNSCC-Q",
        "Segmentum",
        "level II",
        "ACCQ",
        "Wardq",
        "Lonelyq",
        "Goneq",
        "Absentq",
    )
    assert [secret for secret in secrets if secret.lower() in said] == []
    assert "lonelyq" in " ".join(run.notes)
    assert "Not analysed: Target unnamed class 4" in section(run, "verdict")
    assert "Not shown: 28 subgroups" in section(run, "target-1")
    assert {row[0] for row in cells(page(run), "features")} >= {"bottom", "feature 1", "feature 6"}
    assert "benign" in section(run, "cohort")


@pytest.mark.parametrize(
    ("column", "value"),
    [
        *(
            ("visit", date)
            for date in ("2021-03-04", "4.3.2021", "03/04/21", "20210304", "4 March 2021", "Mar 4, 2021")
        ),
        *(("source", path) for path in ("/data/ct", r"D:\ct", "~/ct", "site/ward/ct", "neck.nii.gz", r"\\pacs\ct")),
        *(
            ("reader", value)
            for value in ("DOE^JANE", "jane@example.org", "1.2.840.113.5", "A7654321", "zebedee  QUUX")
        ),
        ("place", "left level II"),
        ("Family name", "Doe"),
        ("AccessionNumber", "A12B"),
        ("segment_id", "Segment_1"),
    ],
)
def test_a_telling_subgroup_gives_all_of_them_aliases(aliases, column, value):
    assert aliases.of_groups(column, {"other": 9, value: 5}) == {"other": "group 1", value: "group 2"}


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("scan", "staging"),
        ("PatientSex", "F"),
        ("year", "2021"),
        ("slice", "0.625000"),
        ("kernel", "B30f"),
        ("stage", "T1/T2"),
    ],
)
def test_a_plain_subgroup_keeps_its_name_unless_it_is_small(aliases, column, value):
    assert aliases.of_groups(column, {value: 3, "": 9, "rare": 2}) == {value: value, "": "(empty)"}


def test_a_column_of_mostly_single_patients_is_taken_for_identifiers(aliases):
    assert aliases.of_groups("who", {"Doe": 3, "Poe": 1, "Roe": 1}) == {"Doe": "group 1"}


@pytest.mark.parametrize(
    "name", ["tf_Gabor_mean_F0.05_A0.79", "vf_Frangi_full_min_SR(1.0, 10.0)_SS2.0", "HU/mm", "f_12"]
)
def test_ordinary_column_names_are_kept(aliases, name):
    assert aliases.of_feature(name) == name


def test_markup_in_names_stays_text(tmp_path, capfd, recwarn):
    classes = ("<script>alert(1)", "$a_{b$ & {{7*7}} 転移", "خبيث")
    table = node_table(classes=classes, width=3)
    table = replace(table, names=("<img src=x>", '"><b>', "{% raw %}\x07"), columns={"<i>": ("<u>", "&amp;") * 28})
    run = small_run(table, tmp_path, by="<i>")
    tree = page(run)
    assert not {element.tag for element in tree.iter()} & {"script", "img", "b", "i", "u"}
    assert all(name in text(tree) for name in (*classes, "<img src=x>", '"><b>', "{% raw %}", "<i>", "<u>", "&amp;"))
    assert all(name in text(tree.find(".//figure")) for name in classes)
    assert (capfd.readouterr().err, recwarn.list) == ("", [])
