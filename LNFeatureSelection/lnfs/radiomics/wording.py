"""Extraction settings in words."""

from typing import TYPE_CHECKING, Any

from lnfs.radiomics.catalogue import SHAPE_CLASSES
from lnfs.radiomics.options import OPTIONS

if TYPE_CHECKING:
    from lnfs.radiomics.settings import ExtractionSettings

_LABELS = {
    "binWidth": "bin width",
    "binCount": "bin count",
    "resampledPixelSpacing": "resampled voxel size",
    "resegmentRange": "intensity range",
    "normalize": "normalisation",
}


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return f"[{', '.join(map(_text, value))}]"
    return "none" if value is None else str(value).removesuffix(".0")


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _in_effect(settings: "ExtractionSettings", image_type: str) -> dict[str, Any]:
    """The settings that bear on one image type; those that another setting switches off are left out."""
    options = settings.options(image_type)
    filtered, resampled = settings.image_types != ("Original",), settings.spacing is not None
    active = {
        "binWidth": options["binCount"] is None,
        "normalizeScale": settings.normalize,
        "removeOutliers": settings.normalize,
        "interpolator": resampled,
        "preCrop": filtered and not resampled,
        "padDistance": filtered and (resampled or options["preCrop"]),
        "resegmentMode": settings.intensity_range,
        "resegmentShape": settings.intensity_range,
        "force2Ddimension": options["force2D"] or image_type == "LBP2D",
    }
    return {
        name: value
        for name, value in options.items()
        if active.get(name, True) and OPTIONS[name].scope in ("region", "features", image_type)
    }


def differences(first: "ExtractionSettings", second: "ExtractionSettings") -> list[str]:
    """Every difference between two settings that can change a column or a value."""
    found = []
    if first.chosen_features != second.chosen_features:
        odd = sorted(set(first.chosen_features) ^ set(second.chosen_features))
        counts = f"{len(first.chosen_features)} against {len(second.chosen_features)}"
        found.append(f"features: {counts}, with {odd[0]}{' and others' * (len(odd) > 1)} in only one")
    if first.image_types != second.image_types:
        found.append(f"images: {_listed(list(first.image_types))} against {_listed(list(second.image_types))}")
    shared = [name for name in first.image_types if name in second.image_types]
    places: dict[str, list[str]] = {}
    for image_type in shared:
        ours, theirs = _in_effect(first, image_type), _in_effect(second, image_type)
        for name in ours:
            # Compared as text, since a sigma of 2 and one of 2.0 name their columns differently.
            if name in theirs and repr(ours[name]) != repr(theirs[name]):
                one, two = (str(list(side[name])) if name == "sigma" else _text(side[name]) for side in (ours, theirs))
                places.setdefault(f"{_LABELS.get(name, name)}: {one} against {two}", []).append(image_type)
    return found + [text if types == shared else f"{text} ({_listed(types)})" for text, types in places.items()]


def _images(settings: "ExtractionSettings") -> str:
    sigmas = _listed([_text(sigma) for sigma in settings.log_sigmas] or [""])
    phrases = {
        "Original": "the original image",
        "LoG": f"Laplacian-of-Gaussian images (sigma {sigmas} mm)",
        "Wavelet": f"{settings.options('Wavelet')['wavelet']} wavelet images",
    }
    return _listed([phrases.get(name, f"the {name} image") for name in settings.image_types])


def _steps(settings: "ExtractionSettings") -> list[str]:
    options, steps = settings.options(), []
    if settings.normalize:
        steps.append("each scan normalised to its mean and standard deviation")
    if settings.spacing:
        sizes = " × ".join(_text(size) if size else "unchanged" for size in settings.spacing)
        method = options["interpolator"].removeprefix("sitk").replace("BSpline", "B-spline")
        steps.append(f"voxels resampled to {sizes} mm ({method} interpolation)")
    else:
        steps.append("no resampling")
    if settings.intensity_range:
        low, *high = map(_text, settings.intensity_range)
        unit = {"relative": " times the node's maximum", "sigma": " standard deviations from the node's mean"}
        span = f"from {low} to {high[0]}" if high else f"of at least {low}"
        steps.append(f"only voxel values {span}{unit.get(options['resegmentMode'], '')}")
    count = settings.bin_count
    return [*steps, f"{count} bins for each node" if count else f"a fixed bin width of {_text(settings.bin_width)}"]


def describe(settings: "ExtractionSettings") -> str:
    """The settings as one sentence for a methods paragraph."""
    shape = sum(name.split("_")[0] in SHAPE_CLASSES for name in settings.chosen_features)
    rest = len(settings.chosen_features) - shape
    parts = [f"{shape} of shape"] * bool(shape) + [f"{rest} of intensity and texture on {_images(settings)}"] * bool(
        rest
    )
    others = ", ".join(f"{name} {_text(value)}" for name, value in settings.advanced.items())
    return (
        f"Radiomic features as defined by pyradiomics ({'; '.join(parts)}) were extracted with "
        f"{_listed(_steps(settings))}{f' (other settings: {others})' * bool(others)}."
    )
