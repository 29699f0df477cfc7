"""The content of ``run.json``. It names no patient, node or path."""

import hashlib
import json
import platform
from collections import Counter
from collections.abc import Collection
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from lnfs import __version__
from lnfs.evidence.verdict import judge
from lnfs.runs.folder import FORMAT, FORMAT_VERSION
from lnfs.runs.plan import Plan
from lnfs.runs.settings import RunSettings
from lnfs.selection.foreign import Foreign
from lnfs.tables.feature_table import FeatureTable


def now() -> str:
    """The time, in ISO 8601."""
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def digest(table: FeatureTable) -> str:
    """SHA-256 of the patients, scans, classes and values."""
    content = hashlib.sha256(json.dumps([table.patients, table.scans, table.classes, table.names]).encode())
    for values in (table.values, table.short_axis):
        if values is not None:
            content.update(values.astype("<f8").tobytes())
    return content.hexdigest()


def opening(settings: RunSettings) -> dict[str, Any]:
    """The record of a run that has not read its input yet."""
    libraries = {name: version(name) for name in ("numpy", "scipy", "scikit-learn", "matplotlib")}
    return {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "state": "running",
        "started": now(),
        "settings": settings.to_json(),
        "own_selectors": [chain.name for chain in settings.selectors if isinstance(chain.phases[0], Foreign)],
        "versions": {"lnfs": __version__, "python": platform.python_version(), **libraries},
        "files": [],
    }


def _count(table: FeatureTable, classes: Collection[str]) -> dict[str, int]:
    patients = [patient for patient, name in zip(table.patients, table.classes, strict=True) if name in classes]
    return {"nodes": len(patients), "patients": len(set(patients))}


def planned(plan: Plan) -> dict[str, Any]:
    """What is known once the input has been read."""
    table = plan.table
    left_out = {kind: Counter(e.reason for e in table.excluded if e.kind == kind) for kind in ("node", "column")}
    return {
        "input_digest": digest(table),
        "synthetic": table.synthetic,
        "extraction": table.extraction,
        "notes": list(plan.notes),
        "cohort": {
            **_count(table, set(table.classes)),
            "scans": len(set(zip(table.patients, table.scans, strict=True))),
            "features": len(table.names),
            "classes": {name: _count(table, [name]) for name in sorted(set(table.classes))},
            "excluded_nodes": left_out["node"],
            "excluded_columns": left_out["column"],
        },
        "targets": {
            target.name: {
                "slug": plan.slugs[target],
                "positive": {"classes": target.positive, **_count(table, target.positive)},
                "negative": {"classes": target.negative, **_count(table, target.negative)},
                "mirror_of": None if plan.distinct[findings] == target else plan.distinct[findings].name,
                "folds": findings.problem.folds,
            }
            for target, findings in plan.targets.items()
        },
    }


def add_verdicts(record: dict[str, Any], plan: Plan) -> None:
    """Add each target's best selector and verdict to ``record``."""
    verdicts = {findings: judge(findings, plan.selectors) for findings in plan.distinct}
    for target, findings in plan.targets.items():
        verdict = verdicts[findings]
        record["targets"][target.name] |= {
            "best": verdict.best,
            "best_corrected": verdict.corrected and verdict.corrected._asdict(),
            "signal": verdict.signal,
            "verdict": verdict.text,
        }
