"""Measuring the nodes of one scan, with either engine."""

import importlib
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.metadata import version
from types import ModuleType
from typing import Any

import numpy as np
import SimpleITK as sitk

import lnfs
from lnfs.errors import InputError
from lnfs.radiomics.bins import describe_bins, grey_levels
from lnfs.radiomics.catalogue import SHAPE_CLASSES, by_class
from lnfs.radiomics.filters import FILTERS, Images
from lnfs.radiomics.limits import Unmeasurable, check_finite
from lnfs.radiomics.region import Region, Volume, normalized, prepare
from lnfs.radiomics.settings import ExtractionSettings

__all__ = ["Measurement", "Scan", "Unmeasurable", "choose_engine", "describe_engine"]

_MODULES = {"pyradiomics": "lnfs.radiomics.pyradiomics_engine", "builtin": "lnfs.radiomics.builtin.engine"}


@dataclass(frozen=True)
class Measurement:
    """The features of one node."""

    features: dict[str, float]
    """The same names in the same order for every node. A value is finite, or NaN where it is undefined."""
    flags: dict[str, str]
    """What the user should know: a few fixed words, such as ``single grey level``, and a sentence with the numbers."""


@cache
def _has_pyradiomics() -> bool:
    try:
        importlib.import_module(_MODULES["pyradiomics"])
    except (ImportError, AttributeError, ValueError):  # the last two from a copy built for another NumPy
        return False
    return True


def choose_engine(settings: ExtractionSettings) -> str:
    """``pyradiomics`` or ``builtin``, or an InputError if the settings need a pyradiomics that is not there."""
    if settings.engine != "builtin" and _has_pyradiomics():
        return "pyradiomics"
    missing = "pyradiomics cannot be imported here. Install it with pip install pyradiomics-bhklab (needs a C compiler)"
    if settings.engine == "pyradiomics":
        raise InputError(f"{missing}, or use the built-in engine, which gives the same values.")
    if lacking := settings.needs_pyradiomics:
        raise InputError(f"The built-in engine lacks {', '.join(lacking)}, and {missing}, or leave that out.")
    return "builtin"


def _engine(settings: ExtractionSettings) -> ModuleType:
    return importlib.import_module(_MODULES[choose_engine(settings)])


def describe_engine(settings: ExtractionSettings) -> dict[str, Any]:
    """The engine, the settings and the library versions. The settings are fit for use with either engine."""
    engine = choose_engine(settings)
    versions = {"lnfs": lnfs.__version__, "numpy": np.__version__, "SimpleITK": sitk.Version.VersionString()}
    if engine == "pyradiomics":
        versions["pyradiomics"] = _engine(settings).VERSION
    if settings.wavelet:
        try:
            versions["PyWavelets"] = version("PyWavelets")
        except ImportError as error:
            raise InputError("Wavelet images need PyWavelets. Install it with pip install PyWavelets.") from error
    return {"engine": engine, "settings": replace(settings, engine="auto").to_json(), "versions": versions}


class Scan:
    """A 3D image whose nodes are to be measured. What needs the whole image is done once, and only if asked for."""

    def __init__(self, image: sitk.Image, settings: ExtractionSettings) -> None:
        self._image, self._settings, self._engine = image, settings, _engine(settings)
        self._options = settings.options()
        self._wanted = by_class(settings.chosen_features)
        self._shapes = {group: self._wanted.pop(group) for group in SHAPE_CLASSES if group in self._wanted}

    @cached_property
    def _volume(self) -> Volume:
        return Volume(normalized(self._image, self._options) if self._settings.normalize else self._image)

    def measure(self, mask: sitk.Image) -> Measurement:
        """Measure the node in ``mask``, a crop on the image's grid with its true origin, or raise Unmeasurable."""
        features: dict[str, float] = {}
        flags: dict[str, str] = {}
        with np.errstate(all="ignore"):
            region = prepare(self._volume, mask, self._options, self._settings.image_types != ("Original",))
            texture = self._intensity_and_texture(region, flags) if self._wanted else {}
            for group, names in self._shapes.items():
                form = (region.outline, region.volume.spacing) if group == "shape" else region.largest_axial_section()
                features |= _columns(f"original_{group}", names, self._engine.shape_features(*form, names))
        features |= texture
        if undefined := [name for name, value in features.items() if math.isnan(value)]:
            flags["undefined features"] = (
                f"{len(undefined):,} of {len(features):,} features, such as {undefined[0]}, have no value "
                f"for its {np.count_nonzero(region.mask):,} voxels and are left missing."
            )
        return Measurement(features, flags)

    def _images(self, image_type: str, region: Region, options: Mapping[str, Any]) -> Images:
        if image_type in FILTERS:
            return FILTERS[image_type](region, options)
        return self._engine.binary_patterns(image_type, region, options)

    def _intensity_and_texture(self, region: Region, flags: dict[str, str]) -> dict[str, float]:
        node = self._engine.Node(region.mask, region.volume.spacing)
        features: dict[str, float] = {}
        for image_type in self._settings.image_types:
            options = self._settings.options(image_type)
            for name, image in self._images(image_type, region, options):
                values = image[region.mask]
                check_finite(values, name)
                levels = grey_levels(values, options, name)
                if levels.min() == levels.max():
                    detail = f"{describe_bins(values, options, name)} gives one grey level, and so no texture."
                    flags.setdefault("single grey level", detail)
                found = node.features(image, levels, self._wanted, options)
                for group, names in self._wanted.items():
                    features |= _columns(f"{name}_{group}", names, found[group])
        return features


def _columns(prefix: str, names: list[str], values: Mapping[str, Any]) -> dict[str, float]:
    return {f"{prefix}_{name}": _real(values[name]) for name in names}


def _real(value: Any) -> float:
    """A finite real number, or else NaN. Only an imaginary part as small as rounding error is dropped."""
    number = complex(value)
    negligible = not number.imag or abs(number.imag) <= 1e-7 * max(abs(number.real), 1)
    return number.real if negligible and math.isfinite(number.real) else math.nan
