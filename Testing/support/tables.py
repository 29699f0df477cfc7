"""Small tables for the tests of the table readers."""

from dataclasses import fields

import numpy as np
import pytest

from lnfs.errors import InputError
from lnfs.inputs import InputOptions, load_table

CLEAN = """\
patient,scan,node,class,short_axis_mm,original_shape_MeshVolume,original_glcm_Id,wavelet-LLH_firstorder_Mean
P1,staging,Knoten ä,pathologic,12.5,1234.567,0.45,-26.25
P1,staging,II b,non-pathologic,6.25,210.25,0.61,3e-05
P2,planning,III,ecs,21,5400.5,0.235,71.5
P3,staging,IV,,5.5,180.125,0.7,0
"""


def write(folder, text, name="table.csv", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def load(folder, text, **options):
    return load_table(write(folder, text), InputOptions(**options))


def refusal(function, *args, **options):
    """The message with which the call is refused."""
    with pytest.raises(InputError) as caught:
        function(*args, **options)
    return str(caught.value)


def reasons(table):
    return {exclusion.name: exclusion.reason for exclusion in table.excluded}


def assert_same(first, second):
    for field in fields(first):
        ours, theirs = getattr(first, field.name), getattr(second, field.name)
        if isinstance(ours, np.ndarray):
            assert ours.shape == theirs.shape
            assert np.where(np.isnan(ours), np.nan, ours).tobytes() == theirs.tobytes(), field.name
        else:
            assert ours == theirs, field.name
