import os
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_selection import SelectKBest

from lnfs.radiomics.measure import describe_engine
from lnfs.radiomics.settings import ExtractionSettings
from lnfs.report.page.checklists import TOPICS
from lnfs.selection.names import phase_kinds
from lnfs.tables.feature_table import Exclusion
from support.cohorts import node_table
from support.reports import cells, page, section, small_run, text

SETTINGS = ExtractionSettings(engine="builtin", bin_width=12.5)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    table = node_table()
    table.values[:, -1] = 3
    excluded = (Exclusion("node", "a", "empty segment"), Exclusion("node", "", "scan not segmented"))
    table = replace(table, classes=("", *table.classes[1:]), excluded=excluded, synthetic=True)
    table = replace(table, extraction=describe_engine(SETTINGS))
    options = {"curve": "RFEp", "permutations": 4, "by": "scan", "seed": 17, "sda_ridge": 0.2, "folds": 4}
    return small_run(table, tmp_path_factory.mktemp("run"), selectors="SDA2,GA3_HAFF,STABLE2", **options)


def numbers(cell):
    return [float(number) for number in re.findall(r"[-+]?\d+\.?\d*", cell.replace("−", "-"))]


def test_the_verdicts_come_first_and_a_mirror_target_is_not_repeated(run):
    sections = [part.get("id") for part in page(run).iter("section")]
    assert sections[:5] == ["verdict", "cohort", "target-1", "target-2", "methods"]
    verdict = section(run, "verdict")
    assert run.verdict("pathologic") in verdict
    assert run.verdict("ecs") in verdict
    assert "non-pathologic is the mirror image of pathologic" in verdict


def test_the_flow_accounts_for_every_node_and_column(run):
    flow = section(run, "cohort")
    assert "57 nodes found 2 excluded empty segment (1); no class (1) 55 nodes analysed" in flow
    assert "28 scans of 14 patients, 11 features" in flow
    assert "scan not segmented (1)" in flow
    assert "constant (1)" in flow


def test_the_tables_hold_the_runs_numbers(run):
    tree, target = page(run), run.targets[0]
    columns = ("bacc_heldout", "bacc_low", "bacc_high", "bacc_apparent", "auc", "sensitivity", "specificity")
    for kind, rows in (("ranked", run.summary(target)), ("baselines", run.table("baselines", target))):
        for shown, row in zip(cells(tree, kind), rows, strict=True):
            assert numbers(" ".join(shown[2:7])) == pytest.approx([row[name] for name in columns], abs=0.0051)
    for shown, gap, row in zip(cells(tree, "differences"), cells(tree, "gap"), run.summary(target), strict=True):
        leads = [
            lead[name]
            for lead in run.table("differences", target, row["selector"])
            for name in ("difference", "low", "high")
        ]
        assert shown[0] == gap[0] == row["selector"]
        assert numbers(" ".join(shown[1:])) == pytest.approx(leads, abs=0.0051)
        assert numbers(gap[3]) == pytest.approx([row["bacc_apparent"] - row["bacc_heldout"]], abs=0.0051)
    assert [row[0] for row in cells(tree, "subgroups")] == ["planning", "staging"]
    assert [numbers(row[2]) for row in cells(tree, "permutations")] == [[0.2]] * 3


def test_the_confusion_matrix_counts_the_held_out_predictions(run):
    target, classes = run.targets[0], run.features().classes
    counts = np.zeros((2, 2))
    for row in run.table("heldout", target, run.best(target)):
        counts[int(classes[row["row"]] == "non-pathologic"), 1 - row["predicted"]] += 1 / 2
    assert [list(map(float, row[1:])) for row in cells(page(run), "confusion")] == counts.tolist()


def test_table_2_has_readable_names_counts_and_stand_ins(tmp_path):
    table, names = node_table(), ("original_glcm_Idm", "weight; net")
    twins = table.values[:, [1]] + np.random.default_rng(0).normal(0, 0.01, (len(table), 2))
    run = small_run(replace(table, names=names, values=twins), tmp_path, selectors="RND1", target="ecs")
    rows = run.table("selected_features")
    shown = dict(zip((row["feature"] for row in rows), cells(page(run), "features"), strict=True))
    assert [row[2] for row in shown.values()] == [f"{row['count']}/10" for row in rows]
    readable = "gray level co-occurrence matrix inverse difference moment"
    assert shown[names[0]][0].startswith(readable)
    assert [shown[name][3:] for name in names] == [["10/10", "weight; net"], ["10/10", readable]]


def test_the_methods_follow_the_settings(run):
    methods = section(run, "methods")
    for phrase in (
        "The data were synthetic",
        SETTINGS.describe(),
        "built-in engine",
        "4 folds × 2 repeats",
        "ridge penalty of 0.2",
        "population of 10 over 2 generations",
        "read as supervised",
        "For STABLE2 it was the selector's own",
        "4 permutations",
        "split by scan",
        "random seed 17",
        f"NumPy {np.__version__}",
    ):
        assert phrase in methods
    assert "LASSO" not in methods
    assert "lnfs repeat RUN --out NEW" in section(run, "repeat")


def test_each_citation_has_its_reference(run):
    works = [text(item) for item in page(run).find(".//section[@id='references']").iter("li")]
    said = section(run, "methods") + section(run, "checklists")
    assert list(dict.fromkeys(map(int, re.findall(r"\[(\d+)]", said)))) == list(range(1, len(works) + 1))
    assert works[int(re.search(r"discriminant analysis \[(\d+)]", said)[1]) - 1].startswith("Clemmensen")


def test_every_kind_of_selector_is_described(tmp_path):
    usages = [kind.usage for kind in phase_kinds()]
    names = [usage.replace("[_BESTn]", "_BEST2").replace("p", "2").replace("t", "0.5") for usage in usages]
    selectors = [*names, "SDA2_HAFFCORR", ("Mine", SelectKBest(k=2))]
    run = small_run(node_table(), tmp_path, selectors=selectors, repeats=1, folds=2, target="ecs")
    methods = section(run, "methods")
    for usage in usages:
        assert re.search(rf"\. {re.match('[A-Z]+', usage)[0]}(p?:| [a-z])", methods), usage
    for phrase in (
        "With _BEST",
        "With _CV",
        "read as unsupervised",
        "own scikit-learn selectors were: Mine",
        "imported table",
    ):
        assert phrase in methods
    assert "lnfs repeat" not in section(run, "repeat")


def test_each_checklist_item_is_listed_once():
    assert sorted(number for topic in TOPICS for number in topic.clear) == list(range(1, 59))
    assert sorted(number for topic in TOPICS for number in topic.metrics) == list(range(1, 31))


def test_the_papers_protocol_claims_no_held_out_evidence(run, tmp_path):
    apparent = small_run(node_table(), tmp_path, protocol="paper", target="ecs")
    assert "Apparent scores only" in text(page(apparent).find(".//header"))
    assert "held-out" not in (section(apparent, "target-1") + section(apparent, "methods")).lower()
    assert "its counts are not stability" in section(apparent, "target-1")
    assert ["Uncertainty", "40", "21", "Ranked selectors; Methods"] in cells(page(run), "given")
    assert ["Uncertainty", "40", "21"] in cells(page(apparent), "left")


def test_without_signal_or_size_the_page_says_so(tmp_path):
    table = node_table(strength=0, classes=("0", "1"))
    table = replace(table, names=tuple(f"f{number}" for number in range(12)), short_axis=None)
    run = small_run(replace(table, scans=("",) * len(table)), tmp_path)
    assert "56 nodes from 14 patients" in section(run, "methods")
    assert "Results: class 1" in section(run, "target-1")
    assert "should not be trusted" in section(run, "target-1")
    assert any(row[0].startswith("Comparison with size") for row in cells(page(run), "left"))


def test_a_run_without_selection_has_no_table_of_features(tmp_path):
    assert "No selector of this run leaves" in section(
        small_run(node_table(), tmp_path, selectors="ALL", target="ecs"), "target-1"
    )


def test_the_page_needs_no_other_file(run):
    tree = page(run)
    ids = [element.get("id") for element in tree.iter() if element.get("id")]
    links = [value for element in tree.iter() for key, value in element.items() if key.endswith(("href", "src"))]
    assert len(ids) == len(set(ids))
    assert links
    assert set(links) <= {f"#{name}" for name in ids}
    assert not re.search(r"url\(|@import|<script|<link| at 0x|\bNone\b|\bnan\b", run.report.read_text("utf-8"))


def test_a_browser_prints_every_part(run, tmp_path):
    browser, reader = shutil.which("chromium"), shutil.which("pdftotext")
    if not (browser and reader):
        pytest.skip("needs chromium and pdftotext")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
    flags += ["--disable-component-update", "--disable-sync", "--no-pdf-header-footer", f"--user-data-dir={tmp_path}"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    pdf = tmp_path / "report.pdf"
    subprocess.run(
        [browser, *flags, f"--print-to-pdf={pdf}", run.report.as_uri()], check=True, capture_output=True, timeout=180
    )
    pages = subprocess.run([reader, pdf, "-"], check=True, capture_output=True, encoding="utf-8").stdout.split("\f")[
        :-1
    ]
    assert "Verdict" in pages[0]
    assert all("Synthetic data" in printed and len(printed) > 150 for printed in pages)
    for heading in (*map(text, page(run).iter("h2")), *map(text, page(run).iter("h3")), "Classifier", "Chance (0.50)"):
        assert heading in "".join(pages)
