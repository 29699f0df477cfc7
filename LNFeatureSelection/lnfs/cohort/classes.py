"""The classes of a node, and what to make of the ways that people type them."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import combinations

from lnfs.errors import InputError
from lnfs.tables.words import fold, is_missing, listed, plain_number

NON_PATHOLOGIC = "non-pathologic"
PATHOLOGIC = "pathologic"
ECS = "ecs"
NODE_CLASSES = (NON_PATHOLOGIC, PATHOLOGIC, ECS)
MAX_CLASSES = 30

_SPREAD = "(ecs|ece|ene|extra(capsular|nodal)(spread|extension))"
_SPELLINGS = {
    NON_PATHOLOGIC: "no[nt]?patholog(ic|ical)",
    PATHOLOGIC: f"patholog(ic|ical)((without|no){_SPREAD})?",
    ECS: rf"(patholog(ic|ical)(with|\+)?)?{_SPREAD}",
    "": "unlabell?ed|notlabell?ed|unclassified|notset|tbd|todo|pending",
}
_SYNONYMS = ({"1", "yes", "y", "true", "positive", "pos"}, {"0", "o", "no", "n", "false", "negative", "neg"})
_MARKER = re.compile(r"\d+(?:\.\d+)?|[+<>=≤≥]|-(?!\w)|^-|\b(?:[ivx]+[a-c]?|[^\W\d]{1,2})\b|(?<=\d)[a-z]{1,2}\b")
_VOWEL = re.compile(r"[aeiouy]|[^\x00-\x7f]")
_CONTRAST = re.compile(r"\b(hyper|hypo|micro|macro|intra|inter|extra|non|not|dys|pre|ab|un|in|im|ir|fe|a)")


def canonical_class(text: str) -> str:
    """The one spelling of a class, in lower case. Empty text means unlabelled."""
    folded = fold(text).rstrip(". ")
    if is_missing(folded) or is_missing(text):
        return ""
    letters = re.sub(r"[ _(),-]", "", folded)
    for name, spellings in _SPELLINGS.items():
        if re.fullmatch(spellings, letters):
            return name
    return plain_number(folded)


def read_classes(cells: Sequence[str], places: Sequence[str]) -> tuple[str, ...]:
    """The checked classes of a column. ``-`` is unlabelled, except in a column that also has ``+``."""
    known = {cell: canonical_class(cell) for cell in set(cells)}
    if "+" in known:
        known |= {"+": "positive"} | dict.fromkeys("-–−", "negative")
    classes = tuple(known[cell] for cell in cells)
    check_classes(classes, places)
    return classes


def check_classes(classes: Sequence[str], places: Sequence[str]) -> None:
    """Refuse a class that is a misspelling of another. ``classes`` are canonical; ``places`` say where each stands."""
    counts = Counter(filter(None, classes))
    if len(counts) > MAX_CLASSES:
        raise InputError(
            f"{places[classes.index(list(counts)[MAX_CLASSES])]}: the table has {len(counts)} different classes "
            f"({listed(counts)}); the limit is {MAX_CLASSES}. Is this the class column?"
        )
    names = set(counts) | (set(NODE_CLASSES) if counts.keys() & set(NODE_CLASSES) else set())
    trusted_first = sorted(names, key=lambda name: (name not in NODE_CLASSES, -counts[name], name))
    for meant, typed in combinations(trusted_first, 2):
        if typed not in NODE_CLASSES and _is_slip(typed, meant, rare=4 * counts[typed] <= counts[meant]):
            raise InputError(
                f"{places[classes.index(typed)]}: the class {typed!r} looks like another spelling of {meant!r}. "
                "Correct it or, if it is a class of its own, give it a name that differs more."
            )


def _is_slip(typed: str, meant: str, rare: bool) -> bool:
    if any({typed, meant} <= synonyms for synonyms in _SYNONYMS):
        return True
    first, second = (re.sub(r"(?<=\w)[ _-]+(?=\w)|[?!*]", "", name)[:100] for name in (typed, meant))
    if first == second:
        return re.findall(r"\d+", typed) == re.findall(r"\d+", meant)
    if meant != ECS and _MARKER.findall(typed) != _MARKER.findall(meant):
        return False  # T1 and T2, grade ii and grade iii, HPV+ and HPV-
    if meant != ECS and not (_VOWEL.search(typed) or _VOWEL.search(meant)):
        return False  # NSCLC and SCLC, ccRCC and chRCC
    if _are_opposites(typed, meant):
        return False
    shorter, longer = sorted((first, second), key=len)
    suspect = rare or meant in NODE_CLASSES
    if suspect and len(first) >= 3 and second.startswith(first) and " " not in meant:
        return True  # "path", "mal"
    edits = len(longer) - sum(block.size for block in SequenceMatcher(None, first, second).get_matching_blocks())
    if len(longer) < 5:  # LGG and HGG
        return edits == 1 and (meant == ECS or (rare and meant in ("yes", "true")))
    return edits == 1 or (edits == 2 and suspect and (len(shorter) >= 8 or sorted(first) == sorted(second)))


def _are_opposites(first: str, second: str) -> bool:
    """Typical and atypical, hypodense and hyperdense, male and female."""

    def stems(name: str) -> set[str]:
        return {name[: match.start()] + name[match.end() :].lstrip(" -") for match in _CONTRAST.finditer(name)}

    return bool((stems(first) | {first}) & (stems(second) | {second}))
