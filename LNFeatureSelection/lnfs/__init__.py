"""Radiomic feature selection for lymph nodes on CT, scored on held-out patients.

Names are imported on first use, so the Slicer module opens, and ``lnfs --help`` answers, without the heavy libraries.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "ExtractionSettings": "radiomics.settings",
    "FeatureTable": "tables.feature_table",
    "InputError": "errors",
    "benchmark": "runs.benchmark",
    "extract": "extraction.extract",
    "fit": "signature.fit",
    "load_model": "signature.model",
    "load_table": "inputs",
    "make_selector": "selection.estimator",
    "open_run": "runs.folder",
    "predict": "signature.predict",
    "repeat": "runs.benchmark",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lnfs' has no attribute {name!r}")
    return getattr(import_module(f"lnfs.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
