import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

import lnfs
from lnfs.extraction import digests, worker
from lnfs.imaging.write import write_segments
from lnfs.radiomics import measure
from support.scans import FIRST, SECOND, cohort, save, scan, segment, write_series


class Study:
    """Two patients with two nodes each, and a count of the work done for them."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.cache, self.rows, self.calls = folder / "study", folder / "cache", [], []
        monkeypatch.setenv("LNFS_CACHE", str(self.cache))
        for owner, name in ((worker, "read_image"), (measure.Scan, "measure")):
            monkeypatch.setattr(owner, name, self._counting(getattr(owner, name)))
        self.add("Mustermann")
        self.add("Dupont")

    def _counting(self, function):
        return lambda *arguments: self.calls.append(function.__name__) or function(*arguments)

    def add(self, patient):
        save(self.folder / f"{patient}.nrrd", scan(len(self.rows)))
        self.draw(patient)
        self.rows.append([patient, f"{patient}.nrrd", f"{patient}.seg.nrrd"])

    def draw(self, patient, masks=(FIRST, SECOND), node_class="ecs", name="node"):
        segments = [segment(f"{patient} {name} {at}", mask, node_class, patient) for at, mask in enumerate(masks)]
        write_segments(self.folder / f"{patient}.seg.nrrd", segments, scan())

    def run(self, **options):
        """The scans read and the nodes measured."""
        self.calls.clear()
        self.table = lnfs.extract(cohort(self.folder, *self.rows), engine="builtin", jobs=1, **options)
        return self.calls.count("read_image"), self.calls.count("measure")


@pytest.fixture
def study(tmp_path, monkeypatch):
    return Study(tmp_path, monkeypatch)


def test_only_what_has_changed_is_computed(study):
    assert study.run() == (2, 4)
    first = study.table
    study.draw("Dupont", node_class="non-pathologic", name="renamed")
    study.folder = study.folder.rename(study.folder.with_name("moved"))
    assert study.run() == (0, 0)
    assert (study.table.classes[-1], study.table.nodes[-1]) == ("non-pathologic", "Dupont renamed 1")
    np.testing.assert_array_equal(study.table.values, first.values)
    study.add("Rossi")
    assert study.run() == (1, 2)
    study.draw("Dupont", (SECOND, np.roll(FIRST, 1)))
    assert study.run() == (1, 1)
    np.testing.assert_array_equal(study.table.values[2], first.values[3])


def test_a_segment_that_is_asked_for_later_is_measured_then(study):
    study.rows[0].append("1")
    assert study.run() == (2, 3)
    study.rows[0].pop()
    assert study.run() == (1, 1)


def test_other_settings_libraries_or_code_are_computed_afresh(study, monkeypatch):
    study.run()
    assert study.run(settings=lnfs.ExtractionSettings(bin_width=10)) == (2, 4)
    monkeypatch.setattr(np, "__version__", "99")
    assert study.run() == (2, 4)
    monkeypatch.setattr("lnfs.extraction.extract.code_digest", lambda: "other")
    assert study.run() == (2, 4)


def test_a_large_file_is_hashed_once_but_again_when_overwritten(study, monkeypatch):
    monkeypatch.setattr(digests, "_SMALL_BYTES", 0)
    monkeypatch.setattr(digests, "_SETTLED_SECONDS", 0)
    study.run()
    with monkeypatch.context() as patch:
        patch.delattr(digests, "_hash")
        assert study.run() == (0, 0)
    save(study.folder / "Dupont.nrrd", scan(9))
    assert study.run() == (1, 2)


def test_a_series_is_known_by_its_slices_alone(study):
    files = write_series(study.folder / "dicom", scan())
    study.rows[0][1] = "dicom"
    study.run()
    (study.folder / "dicom" / "notes.txt").write_text("seen")
    assert study.run() == (0, 0)
    files[-1].write_bytes(files[-1].read_bytes()[:-2] + b"\1\1")
    assert study.run() == (1, 2)


def test_a_stopped_run_resumes(study):
    def stop(stage, done, total):
        if (stage, done) == ("Extracting features", 1):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        study.run(progress=stop)
    assert study.run() == (1, 2)


def test_a_mask_saved_during_the_run_is_not_cached_under_its_old_content(study):
    def edit(stage, done, total):
        if (stage, done, total) == ("Extracting features", 1, 2):
            study.draw("Dupont", (SECOND, FIRST))

    study.run(progress=edit)
    swapped = study.table.values[2:]
    study.draw("Dupont")
    study.run()
    np.testing.assert_array_equal(study.table.values[2:], swapped[::-1])


@pytest.mark.parametrize(
    "damage",
    [lambda text: text[:99], lambda text: text.replace("1", "2"), lambda _: "[]", lambda _: "[" * 10**5, lambda _: "é"],
)
def test_a_damaged_cache_does_no_harm(study, damage):
    study.run()
    expected = study.table.values
    for file in study.cache.iterdir():
        file.write_text(damage(file.read_text()), "latin-1")
    assert study.run() == (2, 4)
    np.testing.assert_array_equal(study.table.values, expected)


def test_an_unwritable_cache_does_no_harm(study):
    study.cache.write_text("a file where the folder should be")
    assert study.run() == study.run() == (2, 4)


def test_the_cache_holds_no_names(study):
    shutil.copy(study.folder / "Dupont.nrrd", study.folder / "Dupont-not-a-mask.nrrd")
    study.rows.append(["Dupont", "Dupont.nrrd", "Dupont-not-a-mask.nrrd"])
    study.run()
    stored = " ".join(file.name + file.read_text() for file in study.cache.iterdir())
    assert "original_glcm_Idm" in stored
    assert not any(word in stored for word in ("Mustermann", "Dupont", "study", "ecs"))


def test_a_cached_cohort_loads_no_image_library_and_no_pool(study):
    code = (
        "import sys, lnfs; lnfs.extract(sys.argv[1], engine='builtin'); print({'SimpleITK', 'joblib'} & {*sys.modules})"
    )
    command = [sys.executable, "-P", "-c", code, cohort(study.folder, *study.rows)]
    environment = os.environ | {"PYTHONPATH": os.path.dirname(lnfs.__path__[0])}  # noqa: PTH120
    printed = [subprocess.check_output(command, text=True, env=environment).strip() for _ in range(2)]
    assert printed == ["{'SimpleITK'}", "set()"]
