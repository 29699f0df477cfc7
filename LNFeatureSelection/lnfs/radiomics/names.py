"""What a feature's column name means: its type, a readable name and a plain sentence."""

import re
from typing import NamedTuple

from lnfs.radiomics.catalogue import FEATURES

_CLASSES = {
    "shape2d": ("shape", "2D"),
    "shape": ("shape", ""),
    "firstorder": ("intensity", "first order statistics"),
    "glcm": ("texture", "gray level co-occurrence matrix"),
    "gldm": ("texture", "gray level dependence matrix"),
    "glrlm": ("texture", "gray level run length matrix"),
    "glszm": ("texture", "gray level size zone matrix"),
    "ngtdm": ("texture", "neighbouring gray tone difference matrix"),
}
_SENTENCES = {(group.lower(), name.lower()): text for group in FEATURES for name, text in FEATURES[group].items()}
_SPELT_OUT = {
    "10percentile": "10th percentile",
    "90percentile": "90th percentile",
    "id": "inverse difference",
    "idm": "inverse difference moment",
    "idmn": "inverse difference moment normalized",
    "idn": "inverse difference normalized",
    "imc1": "informational measure of correlation 1",
    "imc2": "informational measure of correlation 2",
    "mcc": "maximal correlation coefficient",
    "surfacevolumeratio": "surface-to-volume ratio",
    "perimetersurfaceratio": "perimeter-to-surface ratio",
}
_WORC_TYPES = {
    "sf": "shape",
    "hf": "intensity",
    "tf": "texture",
    "logf": "texture",
    "vf": "texture",
    "phasef": "texture",
}
_GENERAL = {
    "shape": "A measure of the node's size or form.",
    "intensity": "A summary of the node's voxel values, wherever they lie.",
    "texture": "A measure of how grey levels are arranged within the node.",
    "other": "A column of the input table with no known definition.",
}
# The pattern of an image's name, its short label, and what was done to the scan.
_IMAGES = (
    (r"log.sigma.(\d+)(?:.0)?.mm.3D", r"LoG \1 mm", r"bringing out blobs and edges at a scale of \1 mm"),
    (r"log.sigma.(\d+).(\d+).mm.3D", r"LoG \1.\2 mm", r"bringing out blobs and edges at a scale of \1.\2 mm"),
    (r"(wavelet\d*).(L+)", r"\1 \2", "smoothing away the finest detail"),
    (r"(wavelet\d*).(H+)", r"\1 \2", "keeping only fine detail, much of which is noise"),
    (r"(wavelet\d*).([LH]+)", r"\1 \2", r"keeping fine detail along some axes and smoothing along others (\2)"),
    ("squareroot", "square root", "taking the square root of each voxel, which damps extreme values"),
    ("square", "square", "squaring each voxel, which stresses extreme values"),
    ("logarithm", "logarithm", "taking the logarithm of each voxel, which damps extreme values"),
    ("exponential", "exponential", "taking the exponential of each voxel, which stresses the brightest"),
    ("gradient", "gradient", "turning the scan into a map of edge strength"),
    (r"lbp.([23]D.*)", r"LBP \1", "coding each voxel by the pattern of its brighter and darker neighbours"),
)
_COLUMN = re.compile(rf"(?:(.*)[_. ])?({'|'.join(_CLASSES)})[_. ](.+)", re.IGNORECASE)
_WORC = re.compile(rf"(?:^|_)({'|'.join(_WORC_TYPES)})_")
_TEXTURE_MATRIX = re.compile("glcm|gldm|gldzm|glrlm|glszm|ngldm|ngtdm", re.IGNORECASE)
_WORD = re.compile(r"[23]D|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+(?:\.\d+)?")


class _Column(NamedTuple):
    source: str
    """The sequence and the filter, in short; empty for the plain image."""
    filtering: str
    group: str
    feature: str


def _parse(name: str) -> _Column | None:
    found = _COLUMN.fullmatch(name.strip())
    if not found:
        return None
    source, filtering = re.sub(r"(?i)(^|[_. ])(original|tf)$", "", found[1] or ""), ""
    for pattern, label, meaning in _IMAGES:
        if image := re.search(rf"(?i)(?:^|[_. ]){pattern}$", source):
            source = ", ".join(filter(None, [source[: image.start()], image.expand(label)]))
            filtering = image.expand(meaning)
            break
    return _Column(source, filtering, found[2].lower(), found[3])


def feature_type(name: str) -> str:
    """``shape``, ``intensity``, ``texture`` or ``other``, for the names of pyradiomics, FAE and WORC."""
    if worc := _WORC.search(name):
        return _WORC_TYPES[worc[1]]
    column = _parse(name)
    if column:
        return _CLASSES[column.group][0]
    return "texture" if _TEXTURE_MATRIX.search(name) else "other"


def readable_name(name: str) -> str:
    """The name in words, as in the paper's Table 2. An unknown name comes back as it is."""
    column = _parse(name)
    if not column or not (column.feature.isascii() and column.feature.isalnum()):
        return name
    words = _SPELT_OUT.get(column.feature.lower()) or " ".join(
        word if word in ("2D", "3D") else word.lower() for word in _WORD.findall(column.feature)
    )
    text = f"{_CLASSES[column.group][1]} {words.replace('non uniformity', 'non-uniformity')}".strip()
    return f"{text} ({column.source})" if column.source else text


def describe_feature(name: str) -> str:
    """One plain sentence on what the feature measures."""
    column = _parse(name)
    sentence = (column and _SENTENCES.get((column.group, column.feature.lower()))) or _GENERAL[feature_type(name)]
    if column and column.filtering:
        return f"After {column.filtering}: {sentence[0].lower()}{sentence[1:]}"
    return sentence
