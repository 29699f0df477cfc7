"""The extraction settings that a table made by pyradiomics states in its diagnostics columns."""

import re

from lnfs.errors import InputError
from lnfs.radiomics.settings import ExtractionSettings
from lnfs.tables.feature_table import FeatureTable
from lnfs.tables.words import name_key

_COLUMNS = ("diagnosticsconfigurationsettings", "diagnosticsconfigurationenabledimagetypes")
_SEGMENT_CHOICE = re.compile(r"""(['"]label(?:_channel)?['"]): *\d+""")


def stated_settings(table: FeatureTable) -> list[ExtractionSettings]:
    """The different settings among the rows. Empty if the columns are absent, or hold what cannot be read."""
    columns = {name_key(name): cells for name, cells in table.columns.items()}
    if _COLUMNS[0] not in columns:
        return []
    from lnfs.radiomics.params import parse_params

    rows = zip(columns[_COLUMNS[0]], columns.get(_COLUMNS[1], ("",) * len(table)), strict=True)
    # Python's own spelling of a dictionary, which these cells hold, is also YAML.
    texts = dict.fromkeys(
        _SEGMENT_CHOICE.sub(r"\1: None", f"setting: {general}\nimageType: {images}")
        for general, images in rows
        if general
    )
    try:
        return [parse_params(text) for text in texts]
    except InputError:
        return []
