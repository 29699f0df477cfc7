"""The docs' examples run as they stand, and their links lead somewhere. Slicer's examples are run in Testing/app."""

import re
import shlex
from pathlib import Path

import pytest

import lnfs
from lnfs.cli import main
from support.pages import ROOT, examples

IN_SLICER = {"console", "labelling"}
PAGES = sorted(path.stem for path in (ROOT / "docs").glob("*.md"))


@pytest.mark.parametrize("page", [page for page in PAGES if page not in IN_SLICER and examples(page, "python|sh")])
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in examples(page, "python|sh"):
        if language == "python":
            exec(code, names)
        else:
            for program, *arguments in map(shlex.split, code.replace("\\\n", " ").splitlines()):
                assert (program, main(arguments)) == ("lnfs", 0)


def test_the_demo_runs_the_papers_line_up_to_scores_that_are_neither_chance_nor_perfect(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["demo", "--repeats", "1"]) == 0
    run = lnfs.open_run("lnfs-demo")
    assert capsys.readouterr().out.startswith("Synthetic data: 252 nodes of 28 patients, 107 features.")
    assert len(run.summary()) == 3 * 22
    assert all(0.55 < row["bacc_heldout"] < 0.95 for row in run.summary())
    assert all(run.plot("boxplot", target, suffix).is_file() for target in run.targets for suffix in (".png", ".svg"))


@pytest.mark.parametrize(
    "path", [ROOT / "README.md", *(ROOT / "docs" / f"{page}.md" for page in PAGES)], ids=lambda path: path.name
)
def test_links_lead_to_files_and_headings(path):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", path.read_text("utf-8")):
        target = path.parent / (file or path.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_the_readme_lists_every_page():
    assert {
        Path(link).stem for link in re.findall(r"\((docs/[\w-]+\.md)", (ROOT / "README.md").read_text("utf-8"))
    } == {*PAGES}
