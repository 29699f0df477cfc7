"""Typed records as JSON values, and back with every value checked."""

import hashlib
import json
import reprlib
from dataclasses import is_dataclass
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from lnfs.errors import InputError
from lnfs.radiomics.settings import ExtractionSettings

_LARGEST = 1e300
_WORDS = {str: "text", bool: "true or false", int: "a whole number", float: "a number"}


def _is_record(kind: Any) -> bool:
    return is_dataclass(kind) or hasattr(kind, "_fields")


def encode(value: Any) -> Any:
    """``value`` with its records as dictionaries."""
    if isinstance(value, ExtractionSettings):
        return value.to_json()
    if _is_record(type(value)):
        return {name: encode(getattr(value, name)) for name in type(value).__annotations__}
    return list(map(encode, value)) if isinstance(value, tuple) else value


def decode(kind: Any, value: Any, place: str = "") -> Any:
    """The ``kind`` that ``value`` encodes. The InputError for any other value names its ``place``."""
    origin, inner = get_origin(kind), get_args(kind)
    if origin is UnionType:
        if value is None and NoneType in inner:
            return None
        return decode(float if float in inner and not isinstance(value, dict) else inner[0], value, place)
    if kind is ExtractionSettings:
        return ExtractionSettings.from_json(value)
    if origin is tuple:
        _require(isinstance(value, list), place, "a list", value)
        return tuple(decode(inner[0], item, f"{place}[{at}]") for at, item in enumerate(value))
    if kind in _WORDS:
        number = kind is float and type(value) in (int, float)
        _require(abs(value) < _LARGEST if number else type(value) is kind, place, _WORDS[kind], value)
        return kind(value)
    _require(isinstance(value, dict), place, "names with their values", value)
    if origin is dict:
        return {name: decode(inner[1], item, f"{place}.{name}") for name, item in value.items()}
    parts = {}
    for name, hint in get_type_hints(kind).items():
        below = f"{place}.{name}".lstrip(".")
        if name not in value:
            raise InputError(f'"{below}" is missing.')
        parts[name] = decode(hint, value[name], below)
    return kind(**parts)


def _require(holds: bool, place: str, wording: str, value: Any) -> None:
    if not holds:
        raise InputError(f'"{place}" must be {wording}, not {reprlib.repr(value)}.')


def checksum(content: Any) -> str:
    """A digest of JSON values that layout, the order of keys and the spelling of numbers do not change."""
    numbers_alike = json.loads(json.dumps(content), parse_int=float, parse_float=lambda text: float(text) + 0.0)
    return hashlib.sha256(json.dumps(numbers_alike, sort_keys=True).encode()).hexdigest()[:16]
