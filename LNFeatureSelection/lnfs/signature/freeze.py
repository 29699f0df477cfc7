"""From a feature table to a model."""

import math
from collections import Counter
from dataclasses import asdict

import numpy as np

from lnfs import __version__
from lnfs.cohort.classes import ECS, NODE_CLASSES, NON_PATHOLOGIC, PATHOLOGIC
from lnfs.errors import InputError
from lnfs.evidence.findings import Findings
from lnfs.evidence.intervals import Estimate
from lnfs.parallel import Workers, one_thread
from lnfs.progress import Progress
from lnfs.radiomics.settings import ExtractionSettings
from lnfs.selection.arrays import Floats
from lnfs.selection.chain import Chain
from lnfs.selection.lda import LinearScore
from lnfs.selection.training import TrainingSet
from lnfs.signature.logistic import calibrate, check_calibration
from lnfs.signature.model import Model
from lnfs.signature.nested import nested_log_odds
from lnfs.signature.overlap import make_marks
from lnfs.signature.parts import Feature, HeldOut, Sides, Training
from lnfs.tables.feature_table import FeatureTable
from lnfs.validation.problem import pose
from lnfs.validation.schedule import cross_validate
from lnfs.validation.screening import screen
from lnfs.validation.settings import Validation
from lnfs.validation.targets import Target, choose_targets

_MARGIN = 0.25  # of the training range, on each side of it
_QUANTILE_DECIMALS = 3  # of a z-score: a median or another quantile is otherwise one node's value


def _choose_target(table: FeatureTable, wanted: tuple[str, ...]) -> Target:
    targets = choose_targets(table.classes, wanted)
    if len(targets) > 1 and (wanted or set(table.classes) != set(NODE_CLASSES)):
        names = ", ".join(target.name for target in targets)
        raise InputError(f"A model has one target. Choose one with --target: {names}.")
    return targets[0]


def _sides(target: Target) -> Sides:
    """A node with extracapsular spread is pathologic, also where the training nodes had none."""
    healthy, diseased = (NON_PATHOLOGIC,), (PATHOLOGIC, ECS)
    if target.name == PATHOLOGIC and target.negative == healthy:
        return Sides(target.name, diseased, healthy)
    if target.name == NON_PATHOLOGIC and target.negative in (diseased[:1], diseased[1:]):
        return Sides(target.name, healthy, diseased)
    return Sides(target.name, target.positive, target.negative)


def _range(values: Floats) -> tuple[float, float]:
    """The range with a margin, rounded outwards so coarsely that it does not give the extreme nodes' values away."""
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    margin = _MARGIN * (high - low)
    decimals = -math.floor(math.log10(margin))
    step = 10.0**-decimals
    ends = math.floor((low - margin) / step), math.ceil((high + margin) / step)
    return round(ends[0] * step, decimals), round(ends[1] * step, decimals)


def _features(score: LinearScore, sign: int, names: tuple[str, ...], values: Floats) -> tuple[Feature, ...]:
    """The terms of ``score``, the heaviest first."""
    scaling = score.scaling
    fill = scaling.center + scaling.scale * np.round(
        (scaling.fill - scaling.center) / scaling.scale, _QUANTILE_DECIMALS
    )
    numbers = np.column_stack([scaling.center, scaling.scale, sign * score.weights, fill]).tolist()
    low, high = (
        [_finite(bound) for bound in np.broadcast_to(bounds, fill.shape).round(_QUANTILE_DECIMALS)]
        for bounds in (score.low, score.high)
    )
    features = [
        Feature._make([names[column], *numbers[at], low[at], high[at], *_range(values[:, column])])
        for at, column in enumerate(scaling.columns)
    ]
    return tuple(sorted(features, key=lambda feature: -abs(feature.weight)))


def _finite(number: float) -> float | None:
    return float(number) if math.isfinite(number) else None


def _held_out(findings: Findings, name: str, mirrored: bool) -> HeldOut:
    found = findings.measures(name, mirrored)
    return HeldOut(
        bacc=Estimate(*(float(found[f"bacc_{key}"]) for key in ("heldout", "low", "high"))),
        **{key: float(found[key]) for key in ("auc", "sensitivity", "specificity", "bacc_apparent")},
        stability=_finite(found["stability"]),
        folds=int(findings.problem.folds),
        repeats=int(findings.validation.repeats),
    )


def _notes(table: FeatureTable, held_out: HeldOut, validation: Validation) -> tuple[str, ...]:
    notes = []
    if held_out.folds < validation.folds:
        notes.append(f"A class occurs in only {held_out.folds} patients, so there were {held_out.folds} folds.")
    if reasons := Counter(left.reason for left in table.excluded if left.kind == "node"):
        notes.append(f"Nodes left out of the fit: {', '.join(f'{n} ({reason})' for reason, n in reasons.items())}.")
    return (*notes, *table.notes)


def freeze(
    table: FeatureTable,
    chain: Chain,
    wanted: tuple[str, ...],
    validation: Validation,
    extraction: ExtractionSettings | None,
    workers: Workers,
    progress: Progress,
) -> Model:
    """Select and fit on all labelled nodes. Performance and calibration come from a run's cross-validation."""
    table = screen(table)
    target = _choose_target(table, wanted)
    problem = pose(table, target, validation)
    findings = Findings(problem, validation, cross_validate(problem, [chain], validation, workers, progress))
    scores = findings.outcomes[chain.name].scores
    nested = nested_log_odds(problem, scores, chain, validation, workers, progress)
    sign, y = (-1, ~problem.y) if target.mirrored else (1, problem.y)
    with one_thread():
        data = TrainingSet.prepare(problem.values, problem.y, problem.groups)
        score = chain.fit(data, (validation.seed, 0, problem.folds), validation.tuning)  # as one more fold
        check = None if nested is None else check_calibration(sign * nested, y, problem.groups)
        calibration = calibrate(sign * scores, y)._replace(check=check)
        held_out = _held_out(findings, chain.name, target.mirrored)
    features = _features(score, sign, table.names, problem.values)
    if not features:
        raise InputError(f"{chain.name} selects no feature for target {target.name}. Choose another selector.")
    return Model(
        selector=chain.name,
        classifier=chain.classifier,
        target=_sides(target),
        synthetic=table.synthetic,
        held_out=held_out,
        notes=_notes(table, held_out, validation),
        features=features,
        offset=sign * float(score.offset),
        threshold=0.0,
        calibration=calibration,
        extraction=extraction,
        training=Training(
            nodes=len(y),
            positive_nodes=int(y.sum()),
            patients=len(np.unique(problem.groups)),
            candidate_features=data.width,
            seed=int(validation.seed),
            tuning={name: np.asarray(value).item() for name, value in asdict(validation.tuning).items()},
            versions={**(table.extraction or {}).get("versions", {}), "lnfs": __version__},
            marks=make_marks(table.take(problem.rows.tolist()), [feature.name for feature in features]),
        ),
    )
