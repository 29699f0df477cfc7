"""The settings of an extraction."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from lnfs.errors import InputError
from lnfs.files import PathLike
from lnfs.radiomics.catalogue import ALL_FEATURES, FEATURE_SETS
from lnfs.radiomics.options import IMAGE_TYPES, OPTIONS, SWITCH, Rule, check_known, check_option, one_of

ENGINES = ("auto", "pyradiomics", "builtin")
FIELD_OPTIONS = {
    "bin_width": "binWidth",
    "bin_count": "binCount",
    "spacing": "resampledPixelSpacing",
    "intensity_range": "resegmentRange",
    "normalize": "normalize",
    "log_sigmas": "sigma",
}
"""The fields that stand for a setting of pyradiomics."""
OTHER_FILTERS = IMAGE_TYPES[3:]
_NAMES = Rule("a list of names", lambda names: isinstance(names, list | tuple))


@dataclass(frozen=True, kw_only=True)
class ExtractionSettings:
    """What to measure and how. The defaults are pyradiomics' own, and suit contrast CT."""

    engine: str = "auto"
    """``auto`` is pyradiomics where it can be imported, and else ``builtin``."""
    feature_set: str = "default"
    """``default`` (107 features) or ``paper`` (121)."""
    features: tuple[str, ...] = ()
    """A choice such as ``("glcm_Idm", "shape_Sphericity")``, in place of the feature set."""
    bin_width: float = 25.0
    bin_count: int | None = None
    """A fixed number of bins for each node, in place of the bin width."""
    spacing: tuple[float, ...] | None = None
    """Resample to this voxel size in mm (x, y, z); 0 keeps an axis as it is."""
    intensity_range: tuple[float, ...] | None = None
    """Measure only voxels within (lowest, highest), or from (lowest,) up."""
    normalize: bool = False
    original: bool = True
    """Whether the unfiltered image is measured too."""
    log_sigmas: tuple[float, ...] = ()
    """One Laplacian-of-Gaussian image for each of these widths in mm."""
    wavelet: bool = False
    other_filters: tuple[str, ...] = ()
    """pyradiomics' other image types, such as ``Gradient``."""
    advanced: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """Other settings under pyradiomics' names. A key such as ``LoG.binWidth`` holds for one image type."""

    def __post_init__(self) -> None:
        one_of(*ENGINES).check("engine", self.engine)
        one_of(*FEATURE_SETS).check("feature_set", self.feature_set)
        SWITCH.check("original", self.original)
        SWITCH.check("wavelet", self.wavelet)
        tidy = {
            "features": _choice("feature", self.features, ALL_FEATURES),
            "other_filters": _choice("filter", self.other_filters, OTHER_FILTERS),
            "advanced": _advanced(self.advanced),
        }
        for name, key in FIELD_OPTIONS.items():
            if getattr(self, name) is not None or OPTIONS[key].default is not None:
                tidy[name] = OPTIONS[key].rule.check(name, getattr(self, name))
        for name, value in tidy.items():
            object.__setattr__(self, name, value)
        if not self.image_types:
            raise InputError("No image is left to measure: keep the original image or choose a filter.")
        if self.engine == "builtin" and (lacking := self.needs_pyradiomics):
            raise InputError(f"The built-in engine lacks {', '.join(lacking)}. Use the pyradiomics engine for that.")

    @property
    def chosen_features(self) -> tuple[str, ...]:
        """The features to measure, such as ``glcm_Idm``."""
        return self.features or FEATURE_SETS[self.feature_set]

    @property
    def image_types(self) -> tuple[str, ...]:
        """The images to measure, under pyradiomics' names."""
        common = {"Original": self.original, "LoG": self.log_sigmas, "Wavelet": self.wavelet}
        return (*(name for name, wanted in common.items() if wanted), *self.other_filters)

    @property
    def needs_pyradiomics(self) -> list[str]:
        """The names of the settings in use that the built-in engine lacks."""
        lacking = {
            name: None
            for image_type in self.image_types
            for name, value in self.options(image_type).items()
            if not OPTIONS[name].builtin and value != OPTIONS[name].default
        }
        return [*lacking, *(name for name in self.other_filters if name.startswith("LBP"))]

    def options(self, image_type: str = "") -> dict[str, Any]:
        """Every setting under pyradiomics' name, as it holds in general or for one image type."""
        general = {key: getattr(self, name) for name, key in FIELD_OPTIONS.items()} | dict(self.advanced)
        return {
            name: general.get(f"{image_type}.{name}", general.get(name, option.default))
            for name, option in OPTIONS.items()
        }

    def differences(self, other: "ExtractionSettings") -> list[str]:
        """Phrases such as ``bin width: 25 against 10``. With none, both give the same values, on either engine."""
        from lnfs.radiomics.wording import differences

        return differences(self, other)

    def describe(self) -> str:
        """One sentence for a methods paragraph."""
        from lnfs.radiomics.wording import describe

        return describe(self)

    def to_json(self) -> dict[str, Any]:
        """The settings as JSON values. They hold no path and no free text."""
        return json.loads(json.dumps(asdict(self)))

    @classmethod
    def from_json(cls, content: Mapping[str, Any]) -> "ExtractionSettings":
        """Undo `to_json`."""
        _MAPPING.check("The extraction settings", content)
        for name in content:
            check_known("extraction setting", name, (known.name for known in fields(cls)))
        return cls(**content)

    @classmethod
    def from_params(cls, path: PathLike, engine: str = "auto") -> "ExtractionSettings":
        """Read a pyradiomics parameter file, in YAML or JSON."""
        from lnfs.radiomics.params import read_params

        return read_params(path, engine)


_MAPPING = Rule("names with their values", lambda content: isinstance(content, Mapping))


def _choice(kind: str, names: Any, known: tuple[str, ...]) -> tuple[str, ...]:
    for name in _NAMES.check(f"The {kind}s", names):
        check_known(kind, name, known)
    return tuple(name for name in known if name in names)


def _advanced(content: Any) -> dict[str, Any]:
    checked = {key: check_option(str(key), value) for key, value in _MAPPING.check("advanced", content).items()}
    for name, key in FIELD_OPTIONS.items():
        if key in checked or (key == "sigma" and "LoG.sigma" in checked):
            raise InputError(f"Set {name} in place of the advanced setting {key}.")
    return {key: value for key, value in sorted(checked.items()) if "." in key or value != OPTIONS[key].default}
