"""From a table and settings to the work of a run."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from lnfs.errors import InputError
from lnfs.evidence.baselines import RULE, SELECTOR_BASELINES, VOLUME, Size, find_sizes, rule_outcome, volume_batch
from lnfs.evidence.findings import Findings
from lnfs.runs.settings import CURVE_SIZES, RunSettings, curve_chain
from lnfs.selection.chain import Chain
from lnfs.selection.folds import patients_by_class
from lnfs.tables.feature_table import FeatureTable
from lnfs.validation.problem import pose
from lnfs.validation.schedule import Batch, make_batches
from lnfs.validation.screening import screen
from lnfs.validation.targets import Target, choose_targets


@dataclass(frozen=True)
class Plan:
    """A screened table and its targets. A target and its mirror image share one `Findings`."""

    table: FeatureTable
    settings: RunSettings
    targets: dict[Target, Findings]
    notes: tuple[str, ...]

    @cached_property
    def sizes(self) -> dict[str, Size]:
        """The size baselines that the table allows."""
        return find_sizes(self.table)

    @property
    def selectors(self) -> list[str]:
        """The names of the selectors that the user asked for."""
        return [chain.name for chain in self.settings.selectors]

    @property
    def baselines(self) -> dict[str, str]:
        """What each baseline is, by name."""
        described = {chain.name: text for chain, text in SELECTOR_BASELINES.items()}
        return described | {name: size.description for name, size in self.sizes.items()}

    @property
    def distinct(self) -> dict[Findings, Target]:
        """Each problem once, with the first of its targets."""
        return {findings: target for target, findings in reversed(self.targets.items())}

    @cached_property
    def curve(self) -> dict[tuple[str, int], Chain]:
        """The selector at each point of the curves, by family and size."""
        sizes = [size for size in CURVE_SIZES if size <= len(self.table.names)]
        return {(family, size): curve_chain(family, size) for family in self.settings.curve for size in sizes}

    @cached_property
    def slugs(self) -> dict[Target, str]:
        """Each target's name as part of a file name that is distinct on every file system."""
        plain = {target: re.sub(r"[^\w+-]+", "-", target.name)[:40] for target in self.targets}
        uses = Counter(slug.casefold() for slug in plain.values())
        return {
            target: slug if uses[slug.casefold()] == 1 else f"{slug}.{number}"
            for number, (target, slug) in enumerate(plain.items(), 1)
        }

    def start(self) -> dict[Batch, Findings]:
        """The batches to run, and where the outcomes of each belong. The 10 mm rule needs no run and is filled in."""
        chains = list(dict.fromkeys((*self.settings.selectors, *SELECTOR_BASELINES, *self.curve.values())))
        names = [chain.name for chain in chains] + list(self.sizes)
        if clash := [name for name, uses in Counter(names).items() if uses > 1]:
            raise InputError(f"The name {clash[0]} belongs to a baseline. Give your selector another.")
        batches: dict[Batch, Findings] = {}
        for findings, target in self.distinct.items():
            problem = findings.problem
            batches |= dict.fromkeys(make_batches(problem, chains), findings)
            if VOLUME in self.sizes:
                batches[volume_batch(problem, self.sizes[VOLUME])] = findings
            if RULE in self.sizes:
                findings.outcomes[RULE] = rule_outcome(problem, self.sizes[RULE], findings.validation, target.oriented)
        return batches

    def subgroups(self) -> tuple[str, ...]:
        """Each row's value in the column that results are split by."""
        columns = {"scan": self.table.scans, **self.table.columns}
        for name, values in columns.items():
            if name.strip().casefold() == self.settings.by.strip().casefold():
                return values
        raise InputError(f"There is no column {self.settings.by!r} to split by. There are: {', '.join(columns)}.")


def _notes_on(target: Target, findings: Findings, settings: RunSettings) -> list[str]:
    notes = []
    problem, usable = findings.problem, int(findings.usable.sum())
    if settings.validation.held_out and problem.folds < settings.validation.folds:
        counts = zip(target.sides, patients_by_class(problem.y, problem.groups), strict=True)
        found = " and ".join(f"{' or '.join(side)} in {count}" for side, count in counts)
        notes.append(
            f"Target {target.name} uses {problem.folds} folds, not {settings.validation.folds}: "
            f"it has {found} patients."
        )
    if larger := [chain.name for chain in settings.selectors if (chain.size or 0) > usable]:
        notes.append(f"Only {usable} features are usable, fewer than {', '.join(larger)} may keep.")
    return notes


def make_plan(table: FeatureTable, settings: RunSettings) -> Plan:
    """Check that the run can be done. A usual target with too few patients is left out, and the notes say so."""
    table = screen(table)
    targets: dict[Target, Findings] = {}
    posed: dict[object, Findings] = {}
    notes, refusals = [], []
    for target in choose_targets(table.classes, settings.targets):
        if target.sides not in posed:
            try:
                posed[target.sides] = Findings(pose(table, target, settings.validation), settings.validation)
            except InputError as refusal:
                refusals.append(refusal)
                notes.append(f"Not analysed: {refusal}")
                continue
            notes += _notes_on(target, posed[target.sides], settings)
        targets[target] = posed[target.sides]
    if refusals and (settings.targets or not targets):
        raise refusals[0]
    plan = Plan(table, settings, targets, tuple(dict.fromkeys((*table.notes, *notes))))
    if settings.by:
        plan.subgroups()
    return plan
