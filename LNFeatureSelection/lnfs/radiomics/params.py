"""Reading pyradiomics' parameter files."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from lnfs.errors import InputError
from lnfs.files import PathLike
from lnfs.radiomics.catalogue import DEPRECATED, FEATURE_SETS, FEATURES
from lnfs.radiomics.options import IMAGE_TYPES, INTERPOLATORS, OPTIONS, SWITCH, check_known, check_option
from lnfs.radiomics.settings import FIELD_OPTIONS, OTHER_FILTERS, ExtractionSettings

MAX_BYTES = 100_000
# Masks are always placed on the scan in physical space and no diagnostics are written, so these change no value.
_MOOT = ("additionalInfo", "correctMask", "geometryTolerance")
_SEGMENT_CHOICE = {"label": 1, "label_channel": 0}
_INTERPOLATOR_NUMBERS = dict(enumerate(INTERPOLATORS, start=1))
_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_WORDS_FOR_NOTHING = ("", "~", "null", "none")


class _LineError(InputError):
    """A fault whose message starts with its line."""


@contextmanager
def _at(node: yaml.Node) -> Iterator[None]:
    try:
        yield
    except _LineError:
        raise
    except InputError as error:
        raise _LineError(f"line {node.start_mark.line + 1}: {error}") from error


def _scalar(node: yaml.Node) -> Any:
    """Numbers are read as pyradiomics reads them: PyYAML alone would take 025 for 21 and 1e-3 for text."""
    if not isinstance(node, yaml.ScalarNode):
        raise InputError("expected a value or a plain list of values.")
    text = node.value.strip()
    if re.fullmatch(r"[-+]?[0-9]{1,18}", text):
        return int(text)
    if re.fullmatch(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?", text):
        return float(text)
    return None if text.lower() in _WORDS_FOR_NOTHING else _WORDS.get(text.lower(), text)


def _value(node: yaml.Node) -> Any:
    return [_scalar(item) for item in node.value] if isinstance(node, yaml.SequenceNode) else _scalar(node)


def _entries(node: yaml.Node | None, kind: str, known: list[str]) -> dict[str, yaml.Node]:
    if node is None or (isinstance(node, yaml.ScalarNode) and _scalar(node) is None):
        return {}
    entries: dict[str, yaml.Node] = {}
    with _at(node):
        if not isinstance(node, yaml.MappingNode):
            raise InputError(f'expected a {kind} followed by a colon and a space, such as "{known[0]}: ".')
    for key, value in node.value:
        with _at(key):
            name = _scalar(key)
            check_known(kind, name, known)
            if name in entries:
                raise InputError(f"{name} is given twice.")
        entries[name] = value
    return entries


def _options(node: yaml.Node | None, prefix: str = "") -> dict[str, Any]:
    options: dict[str, Any] = {}
    for name, entry in _entries(node, "setting", [*OPTIONS, *_MOOT, *_SEGMENT_CHOICE]).items():
        with _at(entry):
            value = _value(entry)
            if name in _SEGMENT_CHOICE and value not in (None, _SEGMENT_CHOICE[name]):
                raise InputError(
                    f"{name} cannot choose the nodes here. Remove it, and use the cohort's segment column."
                )
            if name == "interpolator" and isinstance(value, int):
                value = _INTERPOLATOR_NUMBERS.get(value, value)
            if name in ("interpolator", "sigma") and value is None:
                options[prefix + name] = None
            elif name in OPTIONS:
                switched_off = value is None and OPTIONS[name].rule is SWITCH
                options[prefix + name] = check_option(prefix + name, False if switched_off else value)
    if options.get("interpolator", "") is None:  # pyradiomics' way of switching resampling off
        options.pop("resampledPixelSpacing", None)
    return {key: value for key, value in options.items() if value is not None or key.endswith(".binCount")}


def _features(node: yaml.Node | None) -> dict[str, Any]:
    chosen = []
    for group, entry in _entries(node, "feature class", list(FEATURES)).items():
        with _at(entry):
            names = _value(entry) or [name for name in FEATURES[group] if f"{group}_{name}" not in DEPRECATED]
            for name in names if isinstance(names, list) else [names]:
                check_known(f"{group} feature", name, FEATURES[group])
                chosen.append(f"{group}_{name}")
    for name, features in FEATURE_SETS.items():
        if set(chosen) == set(features):
            return {"feature_set": name}
    return {"features": chosen}


def _settings(root: yaml.Node | None, engine: str) -> ExtractionSettings:
    sections = _entries(root, "section", ["setting", "imageType", "featureClass", "voxelSetting"])
    if not sections:
        raise InputError("it holds no settings.")
    if "voxelSetting" in sections:
        with _at(sections["voxelSetting"]):
            raise InputError("voxelSetting is for feature maps, and each node gets one value here. Remove it.")
    options = _options(sections.get("setting"))
    images = _entries(sections.get("imageType"), "image type", list(IMAGE_TYPES))
    for image_type, entry in images.items():
        options |= _options(entry, f"{image_type}.")
    sigmas = options.pop("LoG.sigma", options.pop("sigma", ()))
    if "LoG" in images and not sigmas:
        with _at(images["LoG"]):
            raise InputError("LoG needs sigma, its widths in mm, such as LoG: {sigma: [1.0, 3.0]}.")
    common = {name: options.pop(key) for name, key in FIELD_OPTIONS.items() if key in options}
    return ExtractionSettings(
        engine=engine,
        original="Original" in images or not images,
        log_sigmas=sigmas if "LoG" in images else (),
        wavelet="Wavelet" in images,
        other_filters=tuple(name for name in OTHER_FILTERS if name in images),
        advanced=options,
        **common,
        **_features(sections.get("featureClass")),
    )


def parse_params(content: str | bytes, engine: str = "auto") -> ExtractionSettings:
    """The settings in the text of a parameter file, or an InputError that names the line."""
    try:
        return _settings(yaml.compose(content, yaml.BaseLoader), engine)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = "Look at this line and the one before; YAML takes no tabs or non-breaking spaces."
        raise _LineError(f"line {line}: not valid YAML or JSON ({error.problem}). {hint}") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError("not a parameter file. Save it as YAML or JSON text in UTF-8.") from error


def read_params(path: PathLike, engine: str) -> ExtractionSettings:
    """The settings in a parameter file, or an InputError that names the file and the line."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise InputError(f"too large for a parameter file (over {MAX_BYTES:,} bytes).")
        if Path(path).suffix.lower() == ".json":
            content = content.replace(b"\t", b" ")  # JSON allows tabs and YAML does not
        return parse_params(content, engine)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    except InputError as error:
        raise InputError(f"{path}{',' if isinstance(error, _LineError) else ':'} {error}") from error
