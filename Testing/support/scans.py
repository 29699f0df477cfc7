"""Small made-up scans, masks and cohorts, written by SimpleITK and pydicom."""

import os

import numpy as np
import pydicom
import SimpleITK as sitk
from pydicom.dataset import Dataset, FileMetaDataset
from pydicom.uid import CTImageStorage, ExplicitVRLittleEndian, RTStructureSetStorage, generate_uid

from lnfs.cohort.tags import NodeTag
from lnfs.extraction.worker import measure_scan
from lnfs.files import write_csv
from lnfs.imaging.inspect import inspect_mask
from lnfs.imaging.segments import Segment
from support.engine import as_image, ball, textured

SHAPE = (10, 28, 32)
FIRST, SECOND = ball(SHAPE, (4, 9, 9), (2.5, 5, 4)), ball(SHAPE, (6, 18, 22), (2.2, 4, 6))
LABELS = (FIRST + 2 * SECOND).astype(np.uint8)
FRAME = "1.2.3.4"


def scan(seed=0, **geometry):
    return as_image(textured(SHAPE, seed=seed), **geometry)


def save(path, image, compress=False, **notes):
    image = as_image(image) if isinstance(image, np.ndarray) else sitk.Image(image)
    for key, value in notes.items():
        image.SetMetaData(key, str(value))
    path.parent.mkdir(parents=True, exist_ok=True)
    sitk.WriteImage(image, path, compress)
    return path


def segment(name, inside, node_class="", patient="", segment_id=None):
    return Segment(segment_id or f"id-{name}", name, 1, tag=NodeTag(node_class, patient), mask=as_image(inside))


def cohort(folder, *rows, header=("patient", "image", "segmentation", "segment", "class")):
    write_csv(folder / "cohort.csv", header, [[*map(str, row), *[""] * (len(header) - len(row))] for row in rows])
    return folder / "cohort.csv"


def placed(found, image):
    """A segment as a full-size array on the image's grid."""
    node = inspect_mask(found.mask, image)
    return (
        sitk.GetArrayFromImage(sitk.Paste(image * 0 != 0, node.mask, node.mask.GetSize(), (0, 0, 0), node.start)) == 1
    )


def end_at_b(path, *task):
    """A worker's task that ends the process at the scan named b."""
    return os._exit(1) if path.stem == "b" else measure_scan(path, *task)


def write_dicom(path, sop_class, **elements):
    dataset = Dataset()
    dataset.file_meta = FileMetaDataset()
    dataset.file_meta.TransferSyntaxUID = ExplicitVRLittleEndian
    dataset.SOPClassUID = dataset.file_meta.MediaStorageSOPClassUID = sop_class
    dataset.SOPInstanceUID = dataset.file_meta.MediaStorageSOPInstanceUID = generate_uid()
    dataset.update({"SpecificCharacterSet": "ISO_IR 192", **elements})
    if pydicom.__version__.startswith("2."):
        dataset.is_little_endian, dataset.is_implicit_VR = True, False
        dataset.save_as(path, write_like_original=False)
    else:
        dataset.save_as(path, enforce_file_format=True)
    return path


def item(**elements):
    dataset = Dataset()
    dataset.update(elements)
    return dataset


def write_series(folder, image, name="ct", change=lambda index: {}):
    """One file a slice, numbered against the anatomy. ``change`` gives the elements that a slice has of its own."""
    folder.mkdir(parents=True, exist_ok=True)
    series, voxels = generate_uid(), sitk.GetArrayFromImage(image)
    common = {
        **dict.fromkeys(("PatientName", "PatientBirthDate", "PatientSex", "AccessionNumber", "StudyDate"), ""),
        "PatientID": "x",
        "StudyID": "1",
        "StudyTime": "",
        "StudyInstanceUID": "1.2.3",
        "Modality": "CT",
        "SeriesInstanceUID": series,
        "SeriesDescription": name,
        "FrameOfReferenceUID": FRAME,
        "Rows": voxels.shape[1],
        "Columns": voxels.shape[2],
        "PixelSpacing": list(image.GetSpacing()[1::-1]),
        "SamplesPerPixel": 1,
        "PhotometricInterpretation": "MONOCHROME2",
        "PixelRepresentation": 0,
        "BitsAllocated": 16,
        "BitsStored": 16,
        "HighBit": 15,
        "RescaleSlope": 1,
        "RescaleIntercept": -1024,
        "SliceThickness": image.GetSpacing()[2],
        "ImageOrientationPatient": np.reshape(image.GetDirection(), (3, 3)).T[:2].ravel().round(8).tolist(),
    }
    return [
        write_dicom(
            folder / f"{name}{7 * index % 11:02}",
            CTImageStorage,
            **common
            | {
                "InstanceNumber": 7 * index % 11,
                "ImagePositionPatient": np.round(image.TransformIndexToPhysicalPoint((0, 0, index)), 6).tolist(),
                "PixelData": (plane + 1024).astype("<u2").tobytes(),
            }
            | change(index),
        )
        for index, plane in enumerate(voxels)
    ]


def write_rtstruct(path, image, regions, frame=FRAME):
    """``regions`` gives each name's contours, as lists of (x, y, z) indices."""

    def contour(corners):
        points = [image.TransformContinuousIndexToPhysicalPoint(tuple(map(float, corner))) for corner in corners]
        return item(
            ContourGeometricType="CLOSED_PLANAR" if len(corners) > 1 else "POINT",
            NumberOfContourPoints=len(corners),
            ContourData=np.round(points, 6).ravel().tolist(),
        )

    return write_dicom(
        path,
        RTStructureSetStorage,
        Modality="RTSTRUCT",
        StructureSetROISequence=[
            item(ROINumber=number, ROIName=name, ReferencedFrameOfReferenceUID=frame)
            for number, name in enumerate(regions, 1)
        ],
        ROIContourSequence=[
            item(ReferencedROINumber=number, ContourSequence=list(map(contour, contours)))
            for number, contours in enumerate(regions.values(), 1)
        ][::-1],
    )
