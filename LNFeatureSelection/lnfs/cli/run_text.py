"""A finished run as text for a terminal."""

import textwrap
from collections.abc import Iterator, Sequence

from lnfs.runs.folder import Row, Run

_WIDTH = 110
_TOP_FEATURES = 10


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield ("  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True))).rstrip()


def _number(value: float | None, digits: int = 3) -> str:
    return "-" if value is None else f"{value:.{digits}f}"


def _measures(name: str, row: Row, held_out: bool) -> list[str]:
    cells = [name, f"{round(row['n_features'], 1):g}"]
    if held_out:
        cells += [_number(row["bacc_heldout"]), f"{row['bacc_low']:.2f} to {row['bacc_high']:.2f}"]
    cells.append(_number(row["bacc_apparent"]))
    if held_out:
        cells += [_number(row[key], 2) for key in ("auc", "sensitivity", "specificity")]
    return [*cells, "no chance in it" if row.get("repeats_itself") else _number(row["stability"], 2)]


def _extras(run: Run, target: str, best: str) -> Iterator[str]:
    if leads := run.table("differences", target, best):
        yield f"\n{best} against the baselines, paired:"
        lead = "{difference:+.3f} ({low:+.2f} to {high:+.2f})"
        yield from _table([[row["baseline"], lead.format(**row)] for row in leads])
    for row in run.table("permutations", target, best):
        yield (
            f"\nPermutation test of {best}: p = {row['p_value']:.3g}, or {row['p_adjusted']:.3g} allowing for the "
            f"other selectors ({row['permutations']} permutations)."
        )
    if groups := run.table("subgroups", target, best):
        yield f"\n{best} by {run.info['settings']['by']}, held-out:"
        yield from _table(
            [[r["value"] or "(empty)", f"{r['nodes']} nodes", _number(r["bacc_heldout"])] for r in groups]
        )
    if points := run.table("curve", target):
        yield "\nHeld-out BACC by number of features:"
        lines = {"": list(dict.fromkeys(str(point["size"]) for point in points))}
        for point in points:
            lines.setdefault(point["family"], []).append(_number(point["bacc_heldout"], 2))
        yield from _table([[family, *cells] for family, cells in lines.items()])


def _target(run: Run, target: str) -> Iterator[str]:
    about = run.info["targets"][target]
    if about["mirror_of"]:
        yield f"\nTarget {target} is the mirror image of {about['mirror_of']}, with the same scores and features."
        return
    sides = [f"{about[side]['nodes']} nodes ({', '.join(about[side]['classes'])})" for side in ("positive", "negative")]
    yield f"\nTarget {target}: {' against '.join(sides)}\n"
    yield textwrap.fill(run.verdict(target), _WIDTH) + "\n"
    header = ["held-out", "95% interval", "apparent", "AUC", "sens.", "spec."] if run.held_out else ["apparent"]
    ranked = run.summary(target)
    rows = [_measures(row["selector"], row, run.held_out) for row in ranked]
    shown = {row["selector"] for row in ranked}
    baselines = [row for row in run.table("baselines", target) if row["selector"] not in shown]
    rows += [_measures(f"baseline {row['selector']}", row, run.held_out) for row in baselines]
    yield from _table([["balanced accuracy of", "features", *header, "stability"], *rows])
    yield from (f"  {row['selector']} is {row['description']}." for row in baselines if row["n_features"] == 1)
    yield from (f"  {row['selector']} scores with {row['classifier']}." for row in ranked if row["classifier"] != "LDA")
    yield from _extras(run, target, run.best(target))

    compact = run.shortlist(target)
    yield f"\nMost often selected by {compact}:"
    chosen = run.table("selected_features", target, compact)[:_TOP_FEATURES]
    yield from _table([[f"{r['count']}/{r['out_of']}", r["type"], r["name"]] for r in chosen])


def describe_run(run: Run) -> str:
    """The cohort, and for each target the verdict, the ranked selectors and the most often selected features."""
    cohort = run.info["cohort"]
    data = "Synthetic data: " if run.synthetic else ""
    lines = [f"{data}{cohort['nodes']} nodes of {cohort['patients']} patients, {cohort['features']} features."]
    for kind in ("nodes", "columns"):
        if reasons := cohort[f"excluded_{kind}"]:
            counts = ", ".join(f"{count} ({reason})" for reason, count in reasons.items())
            lines.append(f"{kind.capitalize()} left out, listed in excluded.csv: {counts}.")
    lines = [textwrap.fill(line, _WIDTH) for line in (*lines, *run.notes)]
    for target in run.targets:
        lines += _target(run, target)
    return "\n".join([*lines, f"\nResults are in {run.folder}; start with {run.report.name}."])
