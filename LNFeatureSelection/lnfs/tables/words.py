"""Comparing what people type: column names, identifiers, and the ways of saying "nothing here"."""

import re
import unicodedata
from collections.abc import Iterable

_MISSING = frozenset(
    {"", "-", "--", "---", ".", "na", "n/a", "n.a.", "n.a", "nan", "<na>", "nat", "null", "none", "missing"}
    | {"unknown", "unk", "n/d", "n.d.", "k.a.", "not available", "not applicable"}
)
_INVISIBLE = "\u00ad\u200b\u200e\u200f\u202a\u202c\u2060\ufeff"
_PLAIN = str.maketrans("‐‑–—−", "-----", _INVISIBLE)
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?([eE][-+]?\d+)?")
_BEFORE_NUMBER = re.compile(r"(?<=[^\W\d_])[-_#]*0*(?=[0-9])")
_WHOLE_NUMBER = re.compile(r"([0-9]+)(?:[.,]0+)?")


def fold(text: str) -> str:
    """``text`` in lower case, with plain letters, plain hyphens and single spaces."""
    lower = unicodedata.normalize("NFKC", text).casefold()
    return " ".join((lower if lower.isascii() else unicodedata.normalize("NFKC", lower.translate(_PLAIN))).split())


def is_missing(text: str) -> bool:
    """Whether ``text`` is empty, ``N/A``, ``?``, a spreadsheet's error value or the like."""
    folded = fold(text).strip("?")
    return folded in _MISSING or re.fullmatch(r"#(n/?a|nv|div/0!|[a-z]+!|name)", folded) is not None


def looks_like_number(text: str) -> bool:
    """Whether ``text`` is a number with a decimal point, a decimal comma or neither."""
    return _NUMBER.fullmatch(text) is not None


def plain_number(text: str) -> str:
    """``7`` for ``7.0`` and ``007``, which spreadsheets turn into each other; other text as it is."""
    match = _WHOLE_NUMBER.fullmatch(text)
    return match[1].lstrip("0") or "0" if match else text


def identifier_key(text: str) -> str:
    """The same for two spellings of one identifier: ``P-01`` and ``p1``, or ``007`` and ``7.0``."""
    return plain_number(_BEFORE_NUMBER.sub("", fold(text).replace(" ", "")))


def name_key(name: str) -> str:
    """The same for two spellings of one column name: ``Patient ID``, ``patient_id``, ``PatientID``."""
    return re.sub(r"[\s_.:-]", "", fold(name))


def listed(texts: Iterable[str], most: int = 6) -> str:
    """The first few of ``texts``, quoted, for a message."""
    shown = [repr(text if len(text) <= 60 else f"{text[:60]}…") for text in texts]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if len(shown) > most else "")


def counted(count: int, noun: str) -> str:
    """``1 row``, ``2 rows``."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
