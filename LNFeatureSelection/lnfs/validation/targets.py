"""Which classes are told from which."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from lnfs.cohort.classes import ECS, NODE_CLASSES, NON_PATHOLOGIC, PATHOLOGIC, canonical_class
from lnfs.errors import InputError

ECS_AMONG_PATHOLOGIC = "ecs-among-pathologic"
MOST_CLASSES = 20

_POSITIVE = re.compile(r"1|\+|y|yes|true|pos(itive)?|malignant|metasta\w+|pathologic|ecs|cancer|tumou?r|abnormal|case")
_NEGATIVE = re.compile(r"0|-1?|n|no|false|neg(ative)?|benign|normal|healthy|reactive|control|(non|not?)[-_ ].+")


@dataclass(frozen=True)
class Target:
    """``positive`` classes against ``negative`` ones."""

    name: str
    positive: tuple[str, ...]
    negative: tuple[str, ...]
    mirrored: bool = False
    """True if the positives are the healthy side. Such a target is computed the other way round and then mirrored."""

    @property
    def sides(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The negative and the positive classes as they are computed."""
        return (self.positive, self.negative) if self.mirrored else (self.negative, self.positive)

    @property
    def oriented(self) -> bool:
        """Whether the names of the classes say which side is the diseased one."""
        negative, positive = self.sides
        return max(map(_lean, positive)) > min(map(_lean, negative)) or positive == (ECS,)


def _lean(name: str) -> int:
    """1 for a class that sounds diseased, -1 for one that sounds healthy, else 0."""
    return bool(_POSITIVE.fullmatch(name.lower())) - bool(_NEGATIVE.fullmatch(name.lower()))


def _offered(classes: Sequence[str]) -> dict[str, Target]:
    def against_rest(name: str, *positive: str) -> Target:
        inside = tuple(c for c in classes if c in positive)
        outside = tuple(c for c in classes if c not in positive)
        return Target(name, inside, outside, max(map(_lean, inside)) < min(map(_lean, outside)))

    if set(classes) != set(NODE_CLASSES):
        targets = [against_rest(name, name) for name in classes]
        if set(classes) == {NON_PATHOLOGIC, ECS}:
            targets.append(against_rest(PATHOLOGIC, ECS))
        if set(classes) == {PATHOLOGIC, ECS}:
            targets.append(against_rest(ECS_AMONG_PATHOLOGIC, ECS))
    else:
        targets = [
            against_rest(PATHOLOGIC, PATHOLOGIC, ECS),
            against_rest(ECS, ECS),
            against_rest(NON_PATHOLOGIC, NON_PATHOLOGIC),
            Target(ECS_AMONG_PATHOLOGIC, (ECS,), (PATHOLOGIC,)),
        ]
    return {target.name: target for target in targets}


def choose_targets(present: Collection[str], wanted: Sequence[str] = ()) -> tuple[Target, ...]:
    """The targets named in ``wanted``, or the usual ones for the classes ``present``.

    Of two classes, the positive one is the one that sounds diseased or, failing that, the later in the alphabet.
    """
    classes = sorted(set(present))
    listed = ", ".join(map(repr, classes[:MOST_CLASSES]))
    if len(classes) < 2:
        raise InputError(f"Every labelled node has the class {listed}. At least two classes are needed.")
    if len(classes) > MOST_CLASSES:
        raise InputError(
            f"There are {len(classes)} classes ({listed}, …), above the limit of {MOST_CLASSES}. "
            "Is the class column the right one?"
        )
    offered = _offered(classes)
    if wanted:
        spellings = {canonical_class(name).casefold(): target for name, target in offered.items()}
        chosen = [spellings.get(canonical_class(name).casefold()) for name in wanted]
        if None in chosen:
            unknown = wanted[chosen.index(None)]
            raise InputError(f"There is no target {unknown!r}. These classes allow: {', '.join(offered)}.")
        return tuple(dict.fromkeys(filter(None, chosen)))
    if len(classes) == 2:
        return (offered[max(classes, key=lambda name: (_lean(name), name == ECS, name))],)
    return tuple(target for name, target in offered.items() if name in classes)
