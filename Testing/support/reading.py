"""Small cohorts for the reading room's tests."""

from lnfs.imaging.write import write_segments
from support.scans import FIRST, SECOND, cohort, save, scan, segment


def small_cohort(folder, patients=3, classes=("", "")):
    """One scan a patient, p1/ct.nrrd and so on, with the nodes a and b in nodes.seg.nrrd."""
    rows = []
    for number in range(1, patients + 1):
        files = f"p{number}/ct.nrrd", f"p{number}/nodes.seg.nrrd"
        save(folder / files[0], scan(number))
        nodes = segment("a", FIRST, classes[0], segment_id="a"), segment("b", SECOND, classes[1], segment_id="b")
        write_segments(folder / files[1], nodes, scan(number))
        rows.append((f"p{number}", "staging", *files))
    return cohort(folder, *rows, header=("patient", "scan", "image", "segmentation"))


def contents(folder):
    """Every file's bytes, by path."""
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
