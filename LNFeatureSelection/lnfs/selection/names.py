"""Selector names and presets."""

import re
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from lnfs.errors import InputError
from lnfs.selection import phases
from lnfs.selection.chain import Chain
from lnfs.selection.foreign import foreign_chain
from lnfs.selection.phase import Phase
from lnfs.selection.phases.haff import Haff, HaffCorr

_PAPER_SEARCHES = ("RFECV", "RFE51", "SDA51", "GA51", "RFE10", "SDA10", "GA10", "SDA50GA10", "RFE50GA10")
PRESETS = {
    "paper": ("ALL", "HCFR0.303", "RND51", "RND10", *(name + end for name in _PAPER_SEARCHES for end in ("", "_HAFF"))),
    "quick": ("ALL", "RND10", "RFE10", "SDA10", "GA10", "SDA50GA10_HAFF", "STABLE10"),
}
PRESET_REPEATS = {"paper": 20, "quick": 5}
FURTHER_SELECTORS = ("STABLE10", "STABLE5", "ANOVA10", "MRMR10", "LASSO10")
"""Worth offering beside the paper's line-up."""

_FILTERS: dict[str, tuple[Phase, ...]] = {"_HAFFCORR": (HaffCorr(),), "_HAFF": (Haff(),), "_NOHAFF": ()}
_FILTER = re.compile("|".join(_FILTERS))


@cache
def phase_kinds() -> tuple[type[Phase], ...]:
    """Every phase that has a name, from the files of ``phases``."""
    modules = [import_module(f"{phases.__name__}.{found.name}") for found in iter_modules(phases.__path__)]
    members = [member for module in modules for member in vars(module).values() if isinstance(member, type)]
    return tuple(dict.fromkeys(kind for kind in members if issubclass(kind, Phase) and kind.pattern))


def parse_selector(name: str) -> Chain:
    """The selector that ``name`` stands for, in any letter case, with ``_NOHAFF`` and ``_BACC`` optional."""
    text = name.strip().upper().removesuffix("_BACC")
    suffix = "".join(_FILTER.findall(text)[:1])
    rest = text.replace(suffix, "", 1)
    found: list[Phase] = []
    while rest or not found:
        for kind in phase_kinds():
            if match := re.match(kind.pattern, rest, re.ASCII):
                found.append(kind.from_match(match))
                rest = rest[match.end() :]
                break
        else:
            known = ", ".join(kind.usage for kind in phase_kinds())
            raise InputError(
                f"Unknown selector {name!r}. A name joins one or more of {known} (p is a number of features, t a "
                f"correlation) and may end in _HAFF or _HAFFCORR, as in SDA50GA10_HAFF. Presets: {', '.join(PRESETS)}."
            )
    first = _FILTERS.get(suffix, ())
    return Chain("".join(phase.name for phase in (*found, *first)), (*first, *found))


def parse_selectors(wanted: str | Iterable[Any]) -> tuple[Chain, ...]:
    """Selectors from names, presets, scikit-learn selectors and ``(name, selector)`` pairs, each once."""
    chains: dict[str, Chain] = {}
    for item in filter(None, re.split(r"[,;\s]+", wanted)) if isinstance(wanted, str) else wanted:
        if isinstance(item, str):
            found = [parse_selector(name) for name in PRESETS.get(item.strip().lower(), (item,))]
        else:
            found = [item if isinstance(item, Chain) else foreign_chain(item)]
        for chain in found:
            if chains.setdefault(chain.name, chain) != chain:
                raise InputError(f"Two selectors are called {chain.name!r}. Pass your own as (name, selector).")
    if not chains:
        raise InputError(f"No selector was given. Name some, such as SDA10, or a preset: {', '.join(PRESETS)}.")
    return tuple(chains.values())
