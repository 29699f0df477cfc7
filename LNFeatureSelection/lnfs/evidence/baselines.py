"""What a selector has to beat: all features, random features, volume, and the 10 mm rule."""

import re
from dataclasses import dataclass, replace

import numpy as np

from lnfs.selection.arrays import Floats
from lnfs.selection.chain import Chain
from lnfs.selection.lda import balanced_accuracy
from lnfs.selection.names import parse_selector
from lnfs.selection.phases.everything import All
from lnfs.tables.feature_table import SHORT_AXIS, FeatureTable
from lnfs.validation.outcome import Outcome
from lnfs.validation.problem import Problem
from lnfs.validation.schedule import Batch
from lnfs.validation.settings import Validation

VOLUME, RULE = "VOLUME", "SHORT_AXIS"
SELECTOR_BASELINES = {parse_selector("ALL"): "all features", parse_selector("RND10"): "ten random features"}
RULE_MM = 10

_VOLUMES = (r"(.*_)?shape_MeshVolume", r"(.*_)?shape_(Voxel)?Volume", r"sf_volume(_mesh)?(_\w+)?", r"volume(_\w+)?")
_STAND_INS = (r"(.*_)?shape_MinorAxisLength",)


@dataclass(frozen=True, eq=False)
class Size:
    """A measure of size for each row of a table, and what the baseline made from it is called."""

    values: Floats
    description: str


def _find(table: FeatureTable, patterns: tuple[str, ...]) -> tuple[str, Floats] | None:
    for pattern in patterns:
        for name, values in zip(table.names, table.values.T, strict=True):
            if re.fullmatch(pattern, name, re.IGNORECASE) and not np.isnan(values).all():
                return name, values
    return None


def find_sizes(table: FeatureTable) -> dict[str, Size]:
    """The size baselines that the table allows, by name."""
    sizes = {}
    if volume := _find(table, _VOLUMES):
        name, values = volume
        logged = np.nanmin(values) > 0
        sizes[VOLUME] = Size(np.log(values) if logged else values, f"volume alone ({'log ' * int(logged)}{name})")
    if table.short_axis is not None and not np.isnan(table.short_axis).any():
        sizes[RULE] = Size(table.short_axis, f"short axis over {RULE_MM} mm")
    elif (stand_in := _find(table, _STAND_INS)) and np.min(stand_in[1]) >= 0 and np.max(stand_in[1]) > 1:
        # Values below zero or none above one are rescaled ones, not millimetres.
        sizes[RULE] = Size(stand_in[1], f"{stand_in[0]} over {RULE_MM} mm, standing in for {SHORT_AXIS}")
    return sizes


def volume_batch(problem: Problem, volume: Size) -> Batch:
    """The LDA on volume alone, on the folds of ``problem``."""
    return Batch(replace(problem, values=volume.values[problem.rows, None]), (Chain(VOLUME, (All(),)),))


def rule_outcome(problem: Problem, short_axis: Size, validation: Validation, oriented: bool) -> Outcome:
    """The clinical rule. Unless the target is ``oriented``, a fold's training rows say which side is larger."""
    excess = short_axis.values[problem.rows] - RULE_MM
    scores = np.full((validation.repeats, len(excess)), np.nan)
    apparent = np.empty((validation.repeats, problem.folds))
    for repeat in range(validation.repeats):
        for fold, test in enumerate(problem.held_out(validation, repeat)):
            accuracy = float(balanced_accuracy(excess[~test] > 0, problem.y[~test]))
            turned = not oriented and accuracy < 0.5
            scores[repeat, test] = np.nextafter(-excess[test], np.inf) if turned else excess[test]
            apparent[repeat, fold] = 1 - accuracy if turned else accuracy
    return Outcome(scores, apparent.mean(axis=1), np.ones((*apparent.shape, 1), bool))
