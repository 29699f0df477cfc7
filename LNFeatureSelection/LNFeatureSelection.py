"""The Slicer module's entry. Scene handling and widgets are in ``LNFeatureSelectionLib``, computation in ``lnfs``.

Slicer imports this file at every start, so the rest is imported only when the module is first used.
"""

from functools import cache
from typing import TYPE_CHECKING, Any

from slicer.i18n import tr as _
from slicer.i18n import translate
from slicer.ScriptedLoadableModule import ScriptedLoadableModule, ScriptedLoadableModuleWidget

if TYPE_CHECKING:
    from LNFeatureSelectionLib.logic import Logic


class LNFeatureSelection(ScriptedLoadableModule):
    """What Slicer shows about the module."""

    def __init__(self, parent: Any) -> None:
        super().__init__(parent)
        parent.title = _("LN Feature Selection")
        parent.categories = [translate("qSlicerAbstractCoreModule", "Quantification")]
        parent.dependencies = ["Segmentations", "SubjectHierarchy", "Volumes"]
        parent.contributors = ["the LNFeatureSelection contributors"]
        parent.helpText = _(
            "Segment lymph nodes on CT, give each a class and press <b>Run benchmark</b>. The module extracts radiomic "
            "features, compares feature selectors on held-out patients and lists the features that they choose. "
            "It is a research tool, not a medical device."
        )
        parent.acknowledgementText = _(
            "The selectors are those of Bardosi et al., Cancers 2022, doi:10.3390/cancers14030477."
        )


@cache
def LNFeatureSelectionLogic() -> "Logic":
    """The module's one logic, which the panel and the console share."""
    from LNFeatureSelectionLib.logic import Logic

    return Logic()


class LNFeatureSelectionWidget(ScriptedLoadableModuleWidget):
    """The panel. ``sections`` holds its parts by name."""

    def setup(self) -> None:
        from LNFeatureSelectionLib.ui.panel import make_sections

        super().setup()
        self.logic = LNFeatureSelectionLogic()
        self.sections = make_sections(self.logic)
        for section in self.sections.values():
            self.layout.addWidget(section)
        self.layout.addStretch(1)

    def enter(self) -> None:
        for section in self.sections.values():
            section.enter()

    def exit(self) -> None:
        for section in self.sections.values():
            section.exit()

    def cleanup(self) -> None:
        for section in self.sections.values():
            section.cleanup()
