"""Filling the page's templates."""

import re
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from lnfs.evidence.stand_ins import NEAR_DUPLICATE
from lnfs.report.aliases import FEWEST_PATIENTS, Aliases
from lnfs.report.page.checklists import checklists
from lnfs.report.page.citations import Citations
from lnfs.report.page.methods import methods, origin, usable_features
from lnfs.report.page.results import Results
from lnfs.report.plots.lettering import one_line
from lnfs.runs.folder import Run
from lnfs.tables.words import counted

_NOT_NODES = ("scan not segmented", "folder without an image", "class without features")


def _number(value: float | None, form: str = ".2f") -> str:
    return "–" if value is None else format(value, re.sub(r"#?\.", r"z\g<0>", form)).replace("-", "−")


def _flow(run: Run, aliases: Aliases) -> dict[str, Any]:
    cohort = run.info["cohort"]
    excluded = {reason: count for reason, count in cohort["excluded_nodes"].items() if reason not in _NOT_NODES}
    return {
        **cohort,
        "found": cohort["nodes"] + sum(excluded.values()),
        "excluded": excluded,
        "unused": {reason: count for reason, count in cohort["excluded_nodes"].items() if reason in _NOT_NODES},
        "classes": [(aliases.of_class(name), size) for name, size in cohort["classes"].items()],
        "origin": origin(run),
        "features": usable_features(run),
    }


def render_page(run: Run, aliases: Aliases, figures: dict[str, dict[str, str]]) -> str:
    """The whole page. ``figures`` holds SVG by target and kind of plot."""
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        optimized=False,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: one_line(value) if type(value) is str else value,
    )
    templates.filters |= {"number": _number, "counted": counted}
    cite = Citations()
    return templates.get_template("report.html").render(
        run=run,
        targets=[Results(run, aliases, target, figures[target]) for target in run.targets],
        notes=list(map(aliases.in_note, run.notes)),
        flow=_flow(run, aliases),
        methods=methods(run, aliases, cite),
        checklists=checklists(run),
        cite=cite,
        near_duplicate=NEAR_DUPLICATE,
        fewest_patients=FEWEST_PATIENTS,
    )
