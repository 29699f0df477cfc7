"""Writing a run's tables."""

from collections.abc import Iterator
from pathlib import Path

from lnfs.files import LINE_END, csv_text, write_csv, write_text
from lnfs.runs import summaries
from lnfs.runs.plan import Plan
from lnfs.runs.records import RECORDS


def _mark(plan: Plan) -> dict[str, str]:
    """A last column that says so on every line if the data are synthetic or the scores apparent."""
    marks = ["synthetic"] * plan.table.synthetic + ["apparent"] * (not plan.settings.validation.held_out)
    return {"note": "; ".join(marks)} if marks else {}


def write_summaries(plan: Plan, folder: Path, tables: dict[str, summaries.MakeRows]) -> None:
    """Write those of ``tables`` that have rows."""
    mark = _mark(plan)
    for name, make_rows in tables.items():
        rows = [
            {"target": target.name, **row, **mark}
            for target, findings in plan.targets.items()
            for row in make_rows(plan, target, findings)
        ]
        if rows:
            write_csv(folder / f"{name}.csv", list(rows[0]), (row.values() for row in rows))


def _record_text(plan: Plan, name: str) -> Iterator[str]:
    columns, make_blocks = RECORDS[name]
    mark = _mark(plan)
    yield csv_text(("target", *columns, *mark)) + LINE_END
    end = "".join(f",{text}" for text in mark.values()) + LINE_END
    for target, findings in plan.targets.items():
        for shared, lines in make_blocks(plan, target, findings):
            if lines:
                start = csv_text((target.name, *shared)) + ","
                yield start + (end + start).join(lines) + end


def write_tables(plan: Plan, folder: Path) -> None:
    """Write every table of a run whose outcomes are all there."""
    write_summaries(plan, folder, summaries.ALWAYS | (summaries.HELD_OUT if plan.settings.validation.held_out else {}))
    for name in RECORDS:
        write_text(folder / f"{name}.csv", _record_text(plan, name))
