"""Whose scan a volume is. A name is never taken for a patient."""

from collections.abc import Sequence
from typing import Any

import slicer

from lnfs.cohort.patients import patient_key
from lnfs.cohort.study import tidy
from lnfs.tables.words import is_missing

PATIENT = "LNFeatureSelection.patient"
"""The attribute of a volume that holds what the user has entered."""
PATIENT_ID = "0010,0020"


def patients_of(volume: Any, segmentations: Sequence[Any], tagged: Sequence[str]) -> list[str]:
    """Each patient that the user, the segments' tags, the subject hierarchy or DICOM name. There should be one.

    What the user has entered for the volume overrules hierarchy and DICOM, so a pseudonym can stand for an ID.
    """
    entered = [(volume.GetAttribute(PATIENT) or "") if volume else "", *tagged]
    recorded = [_recorded(node) for node in (volume, *segmentations) if node]
    claims = [name for name in map(tidy, entered if entered[0] else entered + recorded) if not is_missing(name)]
    return list({patient_key(name): name for name in reversed(claims)}.values())[::-1]


def _recorded(node: Any) -> str:
    hierarchy = slicer.mrmlScene.GetSubjectHierarchyNode()
    item = hierarchy.GetItemByDataNode(node) if hierarchy else 0
    patient = hierarchy.GetItemAncestorAtLevel(item, "Patient") if item else 0
    if patient and hierarchy.GetItemUID(patient, "DICOM"):
        return _unless_invented(hierarchy.GetItemAttribute(patient, "DICOM.PatientID"), hierarchy, item)
    if patient:
        return hierarchy.GetItemName(patient)
    instances, database = (
        (node.GetAttribute("DICOM.instanceUIDs") or "").split(),
        getattr(slicer, "dicomDatabase", None),
    )
    return database.instanceValue(instances[0], PATIENT_ID) if instances and database and database.isOpen else ""


def _unless_invented(patient_id: str, hierarchy: Any, item: int) -> str:
    """For files without a patient ID, Slicer makes one from the study's UID, which would split a patient in two."""
    study = hierarchy.GetItemAncestorAtLevel(item, "Study")
    study_uid = hierarchy.GetItemUID(study, "DICOM") if study else ""
    return "" if study_uid and study_uid in patient_id else patient_id
