"""The paper's box plot: each selector's balanced accuracy over the repeats."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby, pairwise

from lnfs.errors import InputError
from lnfs.evidence import FEW_FEATURES
from lnfs.report.aliases import Aliases
from lnfs.report.plots.axis import Axis, draw_box, score_range
from lnfs.report.plots.canvas import JOURNAL_WIDTH, LABEL, MARGIN, SMALL, Canvas
from lnfs.report.plots.lettering import shorten, text_width
from lnfs.report.plots.references import headed, key, references
from lnfs.report.plots.shapes import Pen
from lnfs.report.plots.theme import DARK, LIGHT
from lnfs.report.wording import resampling, score_column
from lnfs.runs.folder import Row, Run

_FEWEST_FOR_A_BOX = 5
_NARROW = 5.5  # inches; below this, or with more selectors than fit side by side, the boxes lie on their side
_MOST_UPRIGHT = 40
_ROW = 13.0
_SLANT = 50


@dataclass(frozen=True)
class _Entry:
    label: str
    size: float
    scores: list[float]
    apparent: float


def _size_group(row: Row) -> int:
    """All features, a number that the selector chooses, then the fixed numbers from large to small."""
    if row["selector"] in ("ALL", "ALL_HAFF", "ALL_HAFFCORR"):
        return 0
    if row["selector"].startswith(("HCFR", "RFECV")):
        return 1
    return 2 + sum(row["n_features"] <= limit for limit in (30, FEW_FEATURES, 7))


def _groups(run: Run, target: str) -> list[list[_Entry]]:
    scores = defaultdict(list)
    for row in run.table("scores", target):
        scores[row["selector"]].append(row[score_column(run)])

    def entry(row: Row) -> _Entry:
        label = shorten(row["selector"], SMALL, 105) + " †" * row["repeats_itself"]
        return _Entry(label, row["n_features"], scores[row["selector"]], row["bacc_apparent"])

    rows = sorted(run.table("summary", target), key=_size_group)
    return [list(map(entry, group)) for _, group in groupby(rows, _size_group)]


def _sizes(group: list[_Entry]) -> str:
    return "–".join(f"{size:,}" for size in dict.fromkeys(round(end(e.size for e in group)) for end in (min, max)))


def _upright(canvas: Canvas, groups: list[list[_Entry]], low: float, high: float) -> tuple[Axis, list[float], float]:
    """Lay the selectors out side by side. Returns the axis, the place of each selector and the room that it has."""
    entries = [entry for group in groups for entry in group]
    longest = max(text_width(entry.label, SMALL) for entry in entries)
    left = max(MARGIN + 34, 0.65 * text_width(entries[0].label, SMALL))
    room = (canvas.right - left) / (len(entries) + 0.5 * len(groups))
    level = longest < 1.15 * room and all(
        text_width(a.label + b.label, SMALL) < 2 * room - 8 for a, b in pairwise(entries)
    )
    top = canvas.y + 12
    axis = Axis(low, high, top + 185, top, left, canvas.right, upright=True)
    canvas.text(left - 3, top - 6, "Features", SMALL, "right", color=canvas.theme.muted)
    places: list[float] = []
    edge = left
    for group in groups:
        places += [edge + room * (0.75 + index) for index in range(len(group))]
        start, edge = edge, edge + room * (len(group) + 0.5)
        canvas.text((start + edge) / 2, top - 6, _sizes(group), SMALL, "center", color=canvas.theme.muted)
        canvas.lines(Pen(canvas.theme.muted, 0.5), [[(start + 2, top), (edge - 2, top)]])
        canvas.lines(Pen(canvas.theme.faint), [[(edge, top), (edge, axis.start)]])
    canvas.lines(Pen(canvas.theme.ink), [axis.rule(low), *([(x, axis.start), (x, axis.start + 2.5)] for x in places)])
    for entry, x in zip(entries, places, strict=True):
        if level:
            canvas.text(x, axis.start + 9, entry.label, SMALL, "center")
        else:
            canvas.text(x, axis.start + 5, entry.label, SMALL, "right", angle=_SLANT)
    canvas.y = axis.start + (20 if level else 11 + 0.77 * longest)
    return axis, places, room


def _sideways(canvas: Canvas, groups: list[list[_Entry]], low: float, high: float) -> tuple[Axis, list[float], float]:
    """Lay the selectors out one below the other. Returns the same as `_upright`."""
    headings = [f"{_sizes(group)} feature{'s' * (_sizes(group) != '1')}" for group in groups]
    labels = [*headings, *(entry.label for group in groups for entry in group)]
    left = MARGIN + 6 + max(text_width(label, LABEL) for label in labels)
    places: list[float] = []
    y = canvas.y
    for heading, group in zip(headings, groups, strict=True):
        canvas.lines(Pen(canvas.theme.faint), [[(MARGIN, y), (canvas.right, y)]])
        canvas.text(MARGIN, y + 7, heading, SMALL, color=canvas.theme.muted)
        for entry in group:
            y += _ROW
            places.append(y + 5)
            canvas.text(MARGIN, y + 5, entry.label)
        y += _ROW + 1
    return Axis(low, high, left, canvas.right - 3, y, canvas.y, upright=False), places, _ROW


def _caption(run: Run, target: str, boxes: bool, marked: bool) -> str:
    shape = "Boxes: median and quartiles, whiskers up to 1.5 box lengths. " * boxes
    if not run.held_out:
        return (
            f"{resampling(run, target)} of selecting and scoring on all nodes. {shape}Apparent scores say little about "
            "new patients, and their spread is not a confidence interval."
            + " † Deterministic: every repetition is the same."
            * marked
        )
    return (
        f"{resampling(run, target)}, patients kept together; a repeat gives one score, from all its folds. {shape}"
        "The same patients are in every repeat, so the spread over repeats is not a confidence interval; "
        "the report gives intervals."
    )


def draw_boxplot(
    run: Run, target: str, *, width: float = JOURNAL_WIDTH, dark: bool = False, aliases: Aliases | None = None
) -> Canvas:
    """The box plot of a finished run, ``width`` inches wide. A narrow one has a row for each selector."""
    if not run.finished:
        raise InputError(f"{run.folder}: the run has not finished, so it has no box plot yet.")
    if target not in run.targets:
        raise InputError(f"{run.folder}: the run has no target {target!r}. It has: {', '.join(run.targets)}.")
    theme = DARK if dark else LIGHT
    groups, lines = _groups(run, target), references(run, target, theme)
    entries = [entry for group in groups for entry in group]
    shown = [score for entry in entries for score in (*entry.scores, entry.apparent)]
    low, high, ticks = score_range([*shown, *(line.score for line in lines)])
    kind = "Held-out" if run.held_out else "Apparent"
    canvas = headed(aliases or Aliases(run), target, f"{kind} balanced accuracy", width, theme)
    layout = _sideways if width < _NARROW or len(entries) > _MOST_UPRIGHT else _upright
    axis, places, room = layout(canvas, groups, low, high)
    axis.draw(canvas, ticks, "Balanced accuracy" if run.held_out else "Apparent balanced accuracy")
    for line in lines:
        canvas.lines(line.pen, [axis.rule(line.score)])

    boxes = len(entries[0].scores) >= _FEWEST_FOR_A_BOX
    color = theme.blue if run.held_out else theme.orange
    box = Pen(color, 0.7, fill=theme.fill if run.held_out else theme.faint)
    dot = Pen(color, 0, marker="circle", size=2.2, fill=theme.paper) if boxes else Pen(color, 0, marker="circle")
    half = min(0.3 * room, 13)
    for entry, place in zip(entries, places, strict=True):
        points = [axis.point(score, place) for score in entry.scores]
        canvas.lines(dot, [draw_box(canvas, axis, box, entry.scores, place, half) if boxes else points])
    legend = [(box if boxes else dot, f"{kind}, {'over the repeats' if boxes else 'each repeat'}")]
    if run.held_out:
        diamond = Pen(theme.orange, 0, marker="diamond", size=3.4)
        aside = half + 4 if axis.upright and room > 45 else 0
        canvas.lines(diamond, [[axis.point(e.apparent, at + aside) for e, at in zip(entries, places, strict=True)]])
        legend.append((diamond, "Apparent, on the training nodes"))
    canvas.legend([*legend, *key(lines)])
    marked = any(row["repeats_itself"] for row in run.table("summary", target))
    canvas.paragraph(_caption(run, target, boxes, marked), SMALL, theme.muted)
    return canvas
