"""The rows of a run's summary tables. Each function gives those of one target."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from lnfs.evidence.findings import Findings
from lnfs.evidence.intervals import PatientBootstrap
from lnfs.evidence.metrics import roc
from lnfs.evidence.permutation import p_value
from lnfs.evidence.stand_ins import stand_ins
from lnfs.radiomics.names import feature_type, readable_name
from lnfs.runs.plan import Plan
from lnfs.selection.lda import balanced_accuracy
from lnfs.validation.targets import Target

Rows = Iterator[dict[str, Any]]
MakeRows = Callable[[Plan, Target, Findings], Rows]

_ROC_POINTS = np.linspace(0, 1, 51)


def summary(plan: Plan, target: Target, findings: Findings) -> Rows:
    """The measures of each selector that has finished."""
    for chain in plan.settings.selectors:
        if chain.name in findings.outcomes:
            fixed = findings.repeats_itself(chain)
            yield {
                "selector": chain.name,
                **findings.measures(chain.name, target.mirrored),
                **({"stability": None} if fixed else {}),
                "classifier": chain.classifier,
                "repeats_itself": int(fixed),
            }


def baselines(plan: Plan, target: Target, findings: Findings) -> Rows:
    """The measures of each baseline that has finished."""
    for name, description in plan.baselines.items():
        if name in findings.outcomes:
            yield {"selector": name, **findings.measures(name, target.mirrored), "description": description}


def scores(plan: Plan, target: Target, findings: Findings) -> Rows:
    """The points of the box plots."""
    for name in plan.selectors:
        outcome = findings.outcomes[name]
        heldout = balanced_accuracy(outcome.scores > 0, findings.problem.y).tolist()
        for repeat, apparent in enumerate(outcome.apparent.tolist()):
            score = heldout[repeat] if findings.validation.held_out else None
            yield {"selector": name, "repeat": repeat, "bacc_heldout": score, "bacc_apparent": apparent}


def selected_features(plan: Plan, target: Target, findings: Findings) -> Rows:
    """The paper's Table 2 for each selector, with the near-duplicates that took a feature's place."""
    names = plan.table.names
    described = [{"type": feature_type(name), "name": readable_name(name)} for name in names]
    for chain in plan.settings.selectors:
        selections = findings.outcomes[chain.name].selected.reshape(-1, len(names))
        counts = selections.sum(axis=0)
        for column in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]:
            others, together = stand_ins(selections, column, findings.near_duplicates[column])
            yield {
                "selector": chain.name,
                "feature": names[column],
                "type": described[column]["type"],
                "count": int(counts[column]),
                "out_of": len(selections),
                "name": described[column]["name"],
                "stand_ins": "; ".join(names[other] for other in others),
                "count_with_stand_ins": together,
                "repeats_itself": int(findings.repeats_itself(chain)),
            }


def differences(plan: Plan, target: Target, findings: Findings) -> Rows:
    """Each selector's paired lead over each baseline."""
    for name in plan.selectors:
        for baseline in plan.baselines:
            if baseline != name:
                lead = findings.bootstrap.difference(findings.right(name), findings.right(baseline))
                yield {
                    "selector": name,
                    "baseline": baseline,
                    "difference": lead.value,
                    "low": lead.low,
                    "high": lead.high,
                }


def roc_curves(plan: Plan, target: Target, findings: Findings) -> Rows:
    """The mean over the repeats of each selector's and baseline's ROC curve."""
    sign, y = -1 if target.mirrored else 1, findings.problem.y ^ target.mirrored
    for name in dict.fromkeys((*plan.selectors, *plan.baselines)):
        mean = np.mean([roc(sign * row, y, _ROC_POINTS) for row in findings.outcomes[name].scores], axis=0)
        for rate, sensitivity in zip(_ROC_POINTS.round(2).tolist(), mean.tolist(), strict=True):
            yield {"selector": name, "false_positive_rate": rate, "sensitivity": sensitivity}


def misclassified(plan: Plan, target: Target, findings: Findings) -> Rows:
    """The nodes that a selector got wrong when they were held out, most often first."""
    table, rows, repeats = plan.table, findings.problem.rows, findings.validation.repeats
    segments = table.columns.get("segment_id", ("",) * len(table))
    for name in plan.selectors:
        wrong = np.rint((1 - findings.right(name)) * repeats).astype(int)
        order = np.lexsort((rows, -wrong))[: np.count_nonzero(wrong)]
        for row, count in zip(rows[order].tolist(), wrong[order].tolist(), strict=True):
            yield {
                "selector": name,
                "row": row,
                "patient": table.patients[row],
                "scan": table.scans[row],
                "node": table.nodes[row],
                "segment_id": segments[row],
                "class": table.classes[row],
                "wrong": count,
                "out_of": repeats,
            }


def curve(plan: Plan, target: Target, findings: Findings) -> Rows:
    """Held-out BACC against the number of features."""
    for (family, size), chain in plan.curve.items():
        yield {"family": family, "size": size, "selector": chain.name, **findings.measures(chain.name, target.mirrored)}


def permutations(plan: Plan, target: Target, findings: Findings) -> Rows:
    """Each selector's first repeat against the permutations; ``p_adjusted`` is against the best selector of each."""
    if findings.permuted is None:
        return
    for name, permuted in zip(plan.selectors, findings.permuted.T, strict=True):
        observed = float(balanced_accuracy(findings.outcomes[name].scores[0] > 0, findings.problem.y))
        yield {
            "selector": name,
            "bacc_heldout": observed,
            "permutations": len(permuted),
            "p_value": p_value(observed, permuted),
            "p_adjusted": p_value(observed, findings.permuted.max(axis=1)),
        }


def subgroups(plan: Plan, target: Target, findings: Findings) -> Rows:
    """The held-out predictions split by a column. A subgroup with one class has no balanced accuracy."""
    if not plan.settings.by:
        return
    problem = findings.problem
    values = np.array(plan.subgroups())[problem.rows]
    for value in np.unique(values):
        inside = values == value
        y, groups = problem.y[inside] ^ target.mirrored, problem.groups[inside]
        bootstrap = PatientBootstrap(y, groups, findings.validation.seed) if y.any() and not y.all() else None
        for name in dict.fromkeys((*plan.selectors, *plan.baselines)):
            right = findings.right(name)[inside]
            estimate = bootstrap.accuracy(right) if bootstrap else (None, None, None)
            yield {
                "selector": name,
                "value": str(value),
                "nodes": len(y),
                "patients": len(set(groups)),
                **dict(zip(("bacc_heldout", "bacc_low", "bacc_high"), estimate, strict=True)),
                "sensitivity": float(right[y].mean()) if y.any() else None,
                "specificity": float(right[~y].mean()) if not y.all() else None,
            }


SO_FAR: dict[str, MakeRows] = {"summary": summary, "baselines": baselines}
ALWAYS: dict[str, MakeRows] = SO_FAR | {"scores": scores, "selected_features": selected_features}
HELD_OUT: dict[str, MakeRows] = {
    "differences": differences,
    "roc": roc_curves,
    "misclassified": misclassified,
    "curve": curve,
    "permutations": permutations,
    "subgroups": subgroups,
}
