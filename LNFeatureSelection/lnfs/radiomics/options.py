"""pyradiomics' settings: what each may hold, its default, and whether the built-in engine has it."""

import difflib
import reprlib
from collections.abc import Callable, Iterable
from numbers import Integral, Real
from typing import Any, NamedTuple

from lnfs.errors import InputError

IMAGE_TYPES = (
    *("Original", "LoG", "Wavelet", "Square", "SquareRoot", "Logarithm", "Exponential", "Gradient"),
    *("LBP2D", "LBP3D"),
)
INTERPOLATORS = (
    *("sitkNearestNeighbor", "sitkLinear", "sitkBSpline", "sitkGaussian", "sitkLabelGaussian"),
    *(f"sitk{window}WindowedSinc" for window in ("Hamming", "Cosine", "Welch", "Lanczos", "Blackman")),
)


class Rule(NamedTuple):
    """The values that a setting may hold, in words and as a test, and the one form in which they are kept."""

    wording: str
    allows: Callable[[Any], bool]
    tidy: Callable[[Any], Any] = lambda value: value

    def check(self, name: str, value: Any) -> Any:
        """The value in its tidy form, or an InputError that names the setting."""
        if not self.allows(value):
            raise InputError(f"{name} must be {self.wording}, not {reprlib.repr(value)}.")
        return self.tidy(value)


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _number(low: float, high: float) -> Rule:
    return Rule(
        f"a number from {low:,} to {high:,}",
        lambda value: _is_number(value) and low <= value <= high,
        float,
    )


def _whole(low: int, high: int) -> Rule:
    within = _number(low, high).allows
    return Rule(f"a whole number from {low:,} to {high:,}", lambda value: within(value) and value == int(value), int)


def _list(item: Rule, shortest: int, longest: int, tidy: Callable[[Any], Any]) -> Rule:
    count = str(longest) if shortest == longest else f"{shortest} to {longest}"
    return Rule(
        f"a list of {count} values, each {item.wording}",
        lambda values: (
            isinstance(values, list | tuple) and shortest <= len(values) <= longest and all(map(item.allows, values))
        ),
        lambda values: tuple(tidy(map(item.tidy, values))),
    )


def one_of(*choices: str) -> Rule:
    """The rule for a choice of words."""
    return Rule(f"one of {', '.join(choices)}", lambda value: isinstance(value, str) and value in choices)


def _is_wavelet(name: Any) -> bool:
    import pywt

    return isinstance(name, str) and name in pywt.wavelist(kind="discrete")


def _distinct(values: Iterable[float]) -> list[float]:
    return sorted(set(values))


MAX_GREY_LEVELS = 1024
SWITCH = Rule("true or false", lambda value: isinstance(value, bool))
_POSITIVE = _number(1e-9, 10**9)
# A sigma of 2 and one of 2.0 give different column names in pyradiomics, so a whole number stays one.
_SIGMA = _number(0.01, 100)._replace(tidy=lambda value: int(value) if isinstance(value, Integral) else float(value))


class Option(NamedTuple):
    """One of pyradiomics' settings."""

    rule: Rule
    default: Any
    scope: str
    """``region`` if it shapes the region, ``features`` if it acts on any image, or the image type that it tunes."""
    builtin: bool = True


OPTIONS = {
    "minimumROIDimensions": Option(_whole(1, 3), 2, "region"),
    "minimumROISize": Option(_whole(1, 10**9), None, "region"),
    "normalize": Option(SWITCH, False, "region"),
    "normalizeScale": Option(_POSITIVE, 1.0, "region"),
    "removeOutliers": Option(_POSITIVE, None, "region"),
    "resampledPixelSpacing": Option(_list(_number(0, 100), 3, 3, list), None, "region"),
    "interpolator": Option(one_of(*INTERPOLATORS), "sitkBSpline", "region"),
    "padDistance": Option(_whole(0, 1000), 5, "region"),
    "preCrop": Option(SWITCH, False, "region"),
    "resegmentRange": Option(_list(_number(-(10**9), 10**9), 1, 2, sorted), None, "region"),
    "resegmentMode": Option(one_of("absolute", "relative", "sigma"), "absolute", "region"),
    "resegmentShape": Option(SWITCH, False, "region"),
    "binWidth": Option(_POSITIVE, 25.0, "features"),
    "binCount": Option(_whole(1, MAX_GREY_LEVELS), None, "features"),
    "voxelArrayShift": Option(_whole(-(10**9), 10**9), 0, "features"),
    "force2D": Option(SWITCH, False, "features"),
    "force2Ddimension": Option(_whole(0, 2), 0, "features"),
    "distances": Option(_list(_whole(1, 5), 1, 5, _distinct), (1,), "features", builtin=False),
    "symmetricalGLCM": Option(SWITCH, True, "features", builtin=False),
    "weightingNorm": Option(one_of("euclidean", "manhattan", "infinity", "no_weighting"), None, "features", False),
    "gldm_a": Option(_whole(0, MAX_GREY_LEVELS), 0, "features", builtin=False),
    "sigma": Option(_list(_SIGMA, 0, 20, _distinct), (), "LoG"),
    "wavelet": Option(Rule("a discrete wavelet of PyWavelets, such as coif1", _is_wavelet), "coif1", "Wavelet"),
    "level": Option(_whole(1, 8), 1, "Wavelet"),
    "start_level": Option(_whole(0, 8), 0, "Wavelet"),
    "gradientUseSpacing": Option(SWITCH, True, "Gradient"),
    "lbp2DRadius": Option(_number(0.1, 100), 1.0, "LBP2D"),
    "lbp2DSamples": Option(_whole(1, 100), 8, "LBP2D"),
    "lbp2DMethod": Option(one_of("default", "ror", "uniform", "var"), "uniform", "LBP2D"),
    "lbp3DLevels": Option(_whole(1, 10), 2, "LBP3D"),
    "lbp3DIcosphereRadius": Option(_number(0.1, 100), 1.0, "LBP3D"),
    "lbp3DIcosphereSubdivision": Option(_whole(0, 4), 1, "LBP3D"),
}


def check_known(kind: str, name: Any, known: Iterable[str]) -> None:
    """Refuse a name that is not among the known ones, and suggest the nearest."""
    choices = list(known)
    if name not in choices:
        spellings = {choice.lower(): choice for choice in choices}
        near = difflib.get_close_matches(str(name).lower()[:100], spellings, n=1)
        hint = f"Did you mean {spellings[near[0]]}?" if near else f"Choose from {', '.join(choices)}."
        raise InputError(f"{reprlib.repr(name)} is not a known {kind}. {hint}")


def check_option(key: str, value: Any) -> Any:
    """The tidy value of a setting. A key such as ``LoG.binWidth`` sets it for one image type."""
    image_type, _, name = key.rpartition(".")
    check_known("setting", name, OPTIONS)
    option = OPTIONS[name]
    if image_type:
        check_known("image type", image_type, IMAGE_TYPES)
        if option.scope not in ("features", image_type):
            raise InputError(f"{name} has no effect under the image type {image_type}; put it under setting.")
    return None if value is None and option.default is None else option.rule.check(key, value)
