"""Reading DICOM masks."""

from pathlib import Path

import SimpleITK as sitk

from lnfs.errors import InputError
from lnfs.imaging.dicom.files import FRAME_OF_REFERENCE, declared_structures, open_mask, parsing
from lnfs.imaging.dicom.rtstruct import read_rtstruct
from lnfs.imaging.dicom.seg import read_seg
from lnfs.imaging.grid import Grid
from lnfs.imaging.segments import Segment


def read_structures(path: Path, image: sitk.Image) -> list[Segment]:
    """Read a DICOM SEG or RTSTRUCT that was drawn on ``image``."""
    dataset, declared = open_mask(path), declared_structures(path)
    with parsing(path):
        frames = {item.get("ReferencedFrameOfReferenceUID") for item in dataset.get("StructureSetROISequence", [])}
        frames = {frame for frame in frames or {dataset.get("FrameOfReferenceUID")} if frame}
        own = image.GetMetaData(FRAME_OF_REFERENCE) if image.HasMetaDataKey(FRAME_OF_REFERENCE) else ""
        if own and frames and frames != {own}:
            raise InputError(f"{path}: drawn on another scan: its frame of reference is not the image's.")
        if dataset.Modality == "SEG":
            return read_seg(path, dataset, declared, Grid.of(image))
        return read_rtstruct(dataset, declared, Grid.of(image))
