"""Whether the labels are enough for a run."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from LNFeatureSelectionLib.reading.model import Scan

_LISTED = 3


@dataclass(frozen=True)
class Readiness:
    """Counts by class, in the order of the classes, and what blocks a run."""

    nodes: dict[str, int]
    patients: dict[str, int]
    unlabelled: int
    """These nodes do not block a run: it leaves them out and lists them."""
    blockers: tuple[str, ...]
    """Sentences that say what to do; none if a run can start."""


def scan_problems(scans: Sequence[Scan], trouble: str) -> list[str]:
    """Why the nodes cannot be measured yet: the first few causes, and how many more there are."""
    problems = [trouble] if trouble else []
    problems += [f"{scan.title}: {scan.problem}" for scan in scans if scan.problem]
    if len(problems) > _LISTED + 1:
        problems[_LISTED:] = [f"{len(problems) - _LISTED} more scans need attention: see the worklist."]
    return problems if problems or any(scan.nodes for scan in scans) else ["There are no nodes yet. Add or load some."]


def assess(scans: Sequence[Scan], classes: Sequence[str], trouble: str) -> Readiness:
    """Count the nodes of ``scans`` and find the blockers, of which ``trouble`` is the first, if it is not empty."""
    nodes = Counter(node.node_class for scan in scans for node in scan.nodes)
    patients = defaultdict(set)
    for scan in scans:
        for node in scan.nodes if scan.patient else ():
            patients[node.node_class].add(scan.patient)
    blockers = scan_problems(scans, trouble)
    if not blockers and sum(len(patients[name]) >= 2 for name in classes) < 2:
        blockers.append("Label more nodes: a run needs two classes with at least two patients each.")
    return Readiness(
        {name: nodes[name] for name in classes},
        {name: len(patients[name]) for name in classes},
        nodes[""],
        tuple(blockers),
    )
