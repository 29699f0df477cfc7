"""What the names of files and folders say about scans and masks. They never say who the patient is."""

import re
from pathlib import Path

from lnfs.tables.words import fold, plain_number

MASK_WORDS = frozenset(
    {"mask", "masks", "seg", "segs", "segmentation", "segmentations", "label", "labels", "labelmap", "roi", "rois"}
    | {"gtv", "contour", "contours", "rtstruct", "rtss"}
)
IMAGE_WORDS = frozenset({"ct", "image", "images", "imaging", "img", "scan", "scans", "volume", "dicom", "dcm"})
FORMAT_WORDS = frozenset({"nifti", "nii", "nrrd", "data"})
VISIT_WORDS = frozenset({"staging", "planning", "restaging", "baseline", "followup", "pre", "post"})
ROLE_WORDS = MASK_WORDS | IMAGE_WORDS | FORMAT_WORDS

_SUFFIX = re.compile(r"(\.seg)?\.(nrrd|nhdr|nii|nii\.gz|mha|mhd|dcm)$", re.IGNORECASE)


def stem(path: Path) -> str:
    """The path as text, without its image suffix."""
    return _SUFFIX.sub("", path.as_posix()).removeprefix(".")


def words(name: str) -> list[str]:
    """The words and numbers in a name: ``neckCT_02`` has neck, ct and 2."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return [plain_number(word) for word in re.findall(r"\d+|[^\W\d_]+", fold(spaced))]


def own_words(path: Path, folder: Path) -> list[str]:
    """The words of ``path`` below a patient's ``folder``, without repeats of the patient's name."""
    patient = "\0".join(["", *words(folder.name), ""])
    parts = ("\0".join(["", *words(part), ""]) for part in stem(path.relative_to(folder)).split("/"))
    return [word for part in parts for word in part.replace(patient, "\0", 1).split("\0") if word]


def telling_words(path: Path, folder: Path) -> list[str]:
    """Those of `own_words` that tell one scan from another."""
    return [word for word in own_words(path, folder) if word not in ROLE_WORDS]
