"""Scans from Slicer's DICOM database."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import slicer

from LNFeatureSelectionLib.reading.patients import PATIENT_ID
from lnfs.cohort.entries import Entry
from lnfs.cohort.study_import import NewScan, segments_of
from lnfs.errors import InputError

_MODALITY, _DATE, _DESCRIPTION = "0008,0060", "0008,0020", "0008,103e"
_SERIES_UID, _FRAME_UID = 0x0020000E, 0x00200052
_IMAGES, _CONTOURS = ("CT", "MR", "PT"), ("SEG", "RTSTRUCT")


@dataclass(frozen=True)
class Series:
    """An image series. Use `dataclasses.replace` to give it another patient or scan name."""

    uid: str
    patient: str
    """Its patient ID; empty text if the files have none."""
    scan: str
    """Its date and description."""
    modality: str
    files: tuple[Path, ...]
    contours: tuple[Path, ...]
    """The SEG and RTSTRUCT files that were drawn on it."""

    def new_scan(self) -> NewScan:
        """The series, ready to be added to a study."""
        from lnfs.imaging.dicom.series import read_series

        entries = [Entry(self.patient, self.scan, self.files[0], mask) for mask in self.contours]
        image = partial(read_series, self.files[0], self.files)
        return NewScan(self.patient, self.scan, image, partial(segments_of, entries))


def dicom_series() -> list[Series]:
    """The database's CT, MR and PET series of more than one slice, by patient and date."""
    database = getattr(slicer, "dicomDatabase", None)
    if not database or not database.isOpen:
        raise InputError("Slicer has no DICOM database yet. Import your scans in the DICOM module first.")
    found = []
    for patient in database.patients():
        uids = [uid for study in database.studiesForPatient(patient) for uid in database.seriesForStudy(study)]
        files = {uid: listed for uid in uids if (listed := database.filesForSeries(uid))}
        modality = {uid: database.fileValue(listed[0], _MODALITY) for uid, listed in files.items()}
        images = [uid for uid in files if modality[uid] in _IMAGES and len(files[uid]) > 1]
        frames = {uid: database.fileValue(files[uid][0], "0020,0052") for uid in images}
        masks = [Path(file) for uid in files if modality[uid] in _CONTOURS for file in files[uid]]
        drawn_on = {mask: _drawn_on(mask, frames) for mask in masks}
        for uid in images:
            patient_id, date, text = (
                database.fileValue(files[uid][0], tag) for tag in (PATIENT_ID, _DATE, _DESCRIPTION)
            )
            name = f"{date[:4]}-{date[4:6]}-{date[6:8]} {text}" if date else text
            own = tuple(mask for mask in masks if uid in drawn_on[mask])
            found.append(Series(uid, patient_id, name.strip(), modality[uid], tuple(map(Path, files[uid])), own))
    return sorted(found, key=lambda series: (series.patient, series.scan))


def _drawn_on(mask: Path, frames: Mapping[str, str]) -> Sequence[str]:
    """The series that a contour file names or, failing that, the only one in its frame of reference."""
    from lnfs.imaging.dicom.files import open_mask, parsing

    try:
        dataset = open_mask(mask)
        with parsing(mask):
            lists = (
                dataset.get(name, ()) for name in ("ReferencedSeriesSequence", "ReferencedFrameOfReferenceSequence")
            )
            elements = [element for items in lists for item in items for element in item.iterall()]
            named = {str(element.value) for element in elements if element.tag in (_SERIES_UID, _FRAME_UID)}
            named.add(str(dataset.get("FrameOfReferenceUID")))
    except InputError:
        return list(frames)  # adding any of them then reports the damage
    sharing = [uid for uid, frame in frames.items() if frame in named]
    return [uid for uid in frames if uid in named] or (sharing if len(sharing) == 1 else [])
