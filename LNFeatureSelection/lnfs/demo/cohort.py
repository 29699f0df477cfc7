"""The synthetic cohort, shaped like that of Bardosi et al.: 28 patients, three scans each, three nodes a scan."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lnfs.cohort.classes import NODE_CLASSES
from lnfs.cohort.read import COHORT_TABLE, SYNTHETIC_MARK
from lnfs.cohort.tags import NodeTag
from lnfs.demo.neck import GRID, acquire, draw_neck
from lnfs.demo.nodes import TRAITS, draw_node
from lnfs.errors import InputError
from lnfs.files import PathLike, write_csv
from lnfs.imaging.segments import Segment
from lnfs.imaging.write import write_image, write_segments
from lnfs.progress import Progress, silent

SCANS = ("staging", "planning", "restaging")
_CLASS_COUNTS = np.array([70, 130, 52])
# Name, whether it is on the tumour's side, and centre in mm for the left.
_SITES = (("level II", True, (43, 3, 16)), ("level III", False, (43, 2, 0)), ("level IV", True, (43, 1, -15)))
_COLORS = ((0.95, 0.84, 0.3), (0.35, 0.7, 0.9), (0.8, 0.5, 0.8))
_NOTICE = "These scans, nodes and classes are synthetic. They come from no patient and say nothing about real nodes.\n"


def make_demo(
    folder: PathLike, *, seed: int = 0, patients: int = 28, labelled: bool = True, progress: Progress = silent
) -> Path:
    """Write scans, segmentations and ``cohort.csv`` into ``folder``, and return the table's path.

    Classes are stored in the segments, unless ``labelled`` is false. The same seed gives the same files.
    """
    folder = Path(folder).expanduser()
    table, notice = folder / COHORT_TABLE, folder / SYNTHETIC_MARK
    if patients < 1 or seed < 0:
        raise InputError(f"The demo needs 1 or more patients and a seed of 0 or more; got {patients} and {seed}.")
    if table.exists() and not notice.exists():
        raise InputError(f"{folder}: holds another cohort. Choose an empty folder for the demo.")
    folder.mkdir(parents=True, exist_ok=True)
    notice.write_text(_NOTICE, "utf-8")
    first, *streams = np.random.default_rng(seed).spawn(patients + 1)
    rows = []
    progress("Making synthetic scans", 0, patients)
    for number, (grades, random) in enumerate(zip(_grades(patients, first), streams, strict=True), 1):
        rows += _write_patient(folder, f"synthetic-{number:02}", grades, labelled, random)
        progress("Making synthetic scans", number, patients)
    write_csv(table, ["patient", "scan", "image", "segmentation"], rows)
    return table


def _grades(patients: int, random: np.random.Generator) -> NDArray[np.intp]:
    """Each node's class, by patient, scan and site: disease runs in patients and sites, and recedes with treatment."""
    disease = (
        random.normal(0, 0.7, (patients, 1, 1))
        + random.normal([0.5, -0.5, 0], 0.8, (patients, 1, 3))
        + random.normal([[0.0], [0.1], [-0.5]], 0.3, (patients, 3, 3))
    )
    ranks = disease.ravel().argsort().argsort().reshape(disease.shape)
    return np.searchsorted(_CLASS_COUNTS.cumsum() * disease.size / _CLASS_COUNTS.sum(), ranks + 0.5)


def _write_patient(
    folder: Path, patient: str, grades: NDArray[np.intp], labelled: bool, random: np.random.Generator
) -> list[list[str]]:
    anatomy, noise, tumour_left = draw_neck(random), random.uniform(7, 11), random.random() < 0.5
    traits = random.normal(0, 0.6, TRAITS) + random.normal(0, 0.5, (len(_SITES), TRAITS))
    rows = []
    for scan, scan_grades in zip(SCANS, grades, strict=True):
        neck = anatomy.copy()
        segments = []
        for site, (level, tumour_side, centre) in enumerate(_SITES):
            left = tumour_side == tumour_left
            place = random.normal(centre, 0.7) * (1 if left else -1, 1, 1)
            mask = draw_node(neck, place, scan_grades[site], random.normal(traits[site], 0.45), random)
            tag = NodeTag(NODE_CLASSES[scan_grades[site]] if labelled else "", patient, scan)
            name = f"{'left' if left else 'right'} {level}"
            segments.append(Segment(f"Segment_{site + 1}", name, site + 1, tag=tag, mask=mask, color=_COLORS[site]))
        image = GRID.image(acquire(neck, noise, random))
        files = [f"{patient}/{scan}.nrrd", f"{patient}/{scan}.seg.nrrd"]
        write_image(folder / files[0], image)
        write_segments(folder / files[1], segments, image)
        rows.append([patient, scan, *files])
    return rows
