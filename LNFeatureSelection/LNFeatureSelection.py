"""The Slicer module's entry. Scene handling and widgets are in ``LNFeatureSelectionLib``, computation in ``lnfs``.

Slicer imports this file at every start, so the rest is imported only when the module is first used.
"""

from typing import Any

from slicer.i18n import tr as _
from slicer.i18n import translate
from slicer.ScriptedLoadableModule import (
    ScriptedLoadableModule,
    ScriptedLoadableModuleTest,
    ScriptedLoadableModuleWidget,
)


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


class LNFeatureSelectionWidget(ScriptedLoadableModuleWidget):
    """The panel. ``sections`` holds its parts by name, and ``logic`` is what ``slicer.util.getModuleLogic`` gives."""

    def setup(self) -> None:
        from LNFeatureSelectionLib.logic import Logic
        from LNFeatureSelectionLib.ui.panel import make_sections

        super().setup()
        self.logic = Logic()
        self.sections = make_sections(self.logic)
        for section in self.sections.values():
            self.layout.addWidget(section)
        self.layout.addStretch(1)
        if self.parent.isEntered:  # after a developer's Reload
            self.enter()

    def enter(self) -> None:
        for section in self.sections.values():
            section.enter()

    def exit(self) -> None:
        for section in self.sections.values():
            section.exit()

    def cleanup(self) -> None:
        for section in self.sections.values():
            section.cleanup()
        self.logic.cleanup()


class LNFeatureSelectionTest(ScriptedLoadableModuleTest):
    """Slicer's self-test: the demo, from images to a prediction. It installs missing packages."""

    def test_the_demo_runs_from_images_to_predictions(self) -> None:
        import tempfile
        from pathlib import Path

        from LNFeatureSelectionLib.logic import Logic
        from lnfs.demo.cohort import make_demo

        logic = Logic()
        with tempfile.TemporaryDirectory() as folder:
            try:
                logic.install_packages()
                cohort = make_demo(Path(folder, "cohort"), patients=6)
                run = logic.benchmark(cohort, Path(folder, "run"), selectors="SDA10", target="pathologic", repeats=2)
                assert run
                assert run.summary("pathologic")[0]["bacc_heldout"] > 0.6
                assert run.plot("boxplot", "pathologic").is_file()
                logic.fit("SDA10", Path(folder, "model.json"))
                predictions = logic.predict(cohort, Path(folder, "predictions.csv"))
                assert predictions
                assert len(predictions.rows) == 54
            finally:
                logic.cleanup()
        self.delayDisplay("Test passed")
