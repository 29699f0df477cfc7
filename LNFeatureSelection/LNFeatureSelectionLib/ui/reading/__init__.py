"""The panel's first two sections: the study with its worklist, and labelling."""

from LNFeatureSelectionLib.ui.reading.label import LabelSection
from LNFeatureSelectionLib.ui.reading.study import StudySection

__all__ = ["LabelSection", "StudySection"]
