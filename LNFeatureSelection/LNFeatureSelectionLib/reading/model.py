"""Scans and nodes as the panel and the console see them: values, made anew after each change."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

NodeId = tuple[str, str, str]
"""A node as a row of ``features.csv`` names it: ``patient``, ``scan`` and ``segment_id``."""


@dataclass(frozen=True)
class Node:
    """One segment. Two values are equal if they stand for the same segment, whatever became of its name and class."""

    holder: str
    """The ID of its segmentation node in the scene, or its scan's key in a study."""
    segment_id: str
    name: str = field(compare=False)
    node_class: str = field(compare=False)
    """Empty text while it is unlabelled."""


@dataclass(frozen=True)
class Scan:
    """One image with its nodes. Two values are equal if they stand for the same image."""

    key: str
    """The ID of its volume in the scene (of its segmentation, while that has no volume), or its key in a study."""
    patient: str = field(compare=False)
    """Empty text while it is unknown."""
    name: str = field(compare=False)
    nodes: tuple[Node, ...] = field(compare=False)
    volume: str = field(default="", compare=False)
    """The name of its volume in the scene."""
    problem: str = field(default="", compare=False)
    """A sentence on why no run can use it yet."""
    edited: float = field(default=0.0, compare=False, repr=False)
    """When its nodes last changed, in seconds since the epoch."""

    @cached_property
    def counts(self) -> Counter[str]:
        """Its nodes by class."""
        return Counter(node.node_class for node in self.nodes)

    @cached_property
    def unlabelled(self) -> int:
        """How many of its nodes have no class."""
        return self.counts[""]

    @property
    def title(self) -> str:
        """Patient and scan, for messages."""
        return f"{self.patient}, {self.name}" if self.patient else self.name

    def run_id(self, node: Node) -> NodeId:
        """How a run names ``node``. Segment IDs repeat between segmentations, so a second one's are qualified."""
        first = node.holder == self.nodes[0].holder
        return self.patient, self.name, node.segment_id if first else f"{node.segment_id}@{node.holder}"
