"""The sections, top to bottom."""

from LNFeatureSelectionLib.logic import Logic
from LNFeatureSelectionLib.ui.controls import Section
from LNFeatureSelectionLib.ui.reading import LabelSection, StudySection


def make_sections(logic: Logic) -> dict[str, Section]:
    """The panel's sections by name, in reading order."""
    return {"study": StudySection(logic.room), "label": LabelSection(logic.room)}
