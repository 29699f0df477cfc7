"""Deciding which of a patient's images each mask was drawn on."""

from collections.abc import Sequence
from pathlib import Path

from lnfs.cohort.file_names import VISIT_WORDS, telling_words
from lnfs.cohort.survey import Found
from lnfs.errors import InputError
from lnfs.tables.words import listed

_ADVICE = "Put each scan with its masks in a folder of its own, or list them in a cohort table."


def image_of(mask: Found, images: Sequence[Found], folder: Path) -> Found:
    """The one image in the patient's ``folder`` that ``mask`` can belong to."""
    if not images:
        raise InputError(f"{mask.path}: a mask, but there is no image in {folder}.")
    candidates = _referenced(mask, images)
    if len(candidates) == 1 and (candidates[0].series & mask.series or candidates[0].frames & mask.frames):
        return candidates[0]
    candidates = _nearest(mask, candidates, folder)
    if len(candidates) == 1:
        return candidates[0]
    if not candidates:
        raise InputError(f"{mask.path}: the image that this mask was drawn on is not beside it. {_ADVICE}")
    names = listed(image.path.relative_to(folder).as_posix() for image in candidates)
    raise InputError(f"{mask.path}: this mask could belong to {names}. {_ADVICE}")


def _referenced(mask: Found, images: Sequence[Found]) -> list[Found]:
    """The images that a DICOM mask refers to; failing that, all that are not known to be others."""
    return (
        [image for image in images if image.series & mask.series]
        or [image for image in images if image.frames & mask.frames and not mask.series]
        or [image for image in images if not (image.series and mask.series) or image.frames & mask.frames]
    )


def _nearest(mask: Found, images: Sequence[Found], folder: Path) -> list[Found]:
    """The images that share most of the mask's path, narrowed down by name."""
    ours = telling_words(mask.path, folder)
    theirs = {image: telling_words(image.path, folder) for image in images}
    images = [image for image in images if not _are_other_visits(ours, theirs[image])]
    parent = next((p for p in mask.path.parents if any(image.path.is_relative_to(p) for image in images)), folder)
    near = [image for image in images if image.path.is_relative_to(parent)]
    shared = len(telling_words(parent, folder))
    named = [image for image in near if theirs[image][shared:] and ours[: len(theirs[image])] == theirs[image]]
    if len(near) == 1:
        # A mask in the folder of one scan does not fall to an image in the folder of another.
        home = near[0].path if near[0].path.is_dir() else near[0].path.parent
        apart = telling_words(mask.path.parent, folder)[shared:] and telling_words(home, folder)[shared:]
        return [] if apart and not named else near
    longest = max((len(theirs[image]) for image in named), default=0)
    return [image for image in named if len(theirs[image]) == longest] or near


def _are_other_visits(first: list[str], second: list[str]) -> bool:
    ours, theirs = VISIT_WORDS.intersection(first), VISIT_WORDS.intersection(second)
    return bool(ours and theirs and ours != theirs)
