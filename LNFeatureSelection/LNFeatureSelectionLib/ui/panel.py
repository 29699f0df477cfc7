"""The sections, top to bottom."""

from LNFeatureSelectionLib.logic import Logic
from LNFeatureSelectionLib.ui.controls import Section
from LNFeatureSelectionLib.ui.reading import LabelSection, StudySection
from LNFeatureSelectionLib.ui.results.section import ResultsSection
from LNFeatureSelectionLib.ui.run.section import RunSection
from LNFeatureSelectionLib.ui.signature import SignatureSection


def make_sections(logic: Logic) -> dict[str, Section]:
    """The panel's sections by name, in reading order."""
    sections = {"study": StudySection(logic.room), "label": LabelSection(logic.room)}
    run = RunSection(logic)
    results, signature = ResultsSection(logic, run.offer_resampling), SignatureSection(logic)
    ways = {"benchmark": (run.start, results), "fit": (results.freeze, signature)}

    def lead_on() -> None:
        """Bring finished work into view, unless the user has gone on to something else."""
        runner = logic.runner
        if runner.job and runner.job.state == "finished" and runner.name in ways:
            button, outcome = ways[runner.name]
            if not button.visibleRegion().isEmpty():
                outcome.collapsed = False
                outcome.scroll_to_top()

    logic.runner.changed.connect(lead_on)
    return {**sections, "run": run, "results": results, "signature": signature}
