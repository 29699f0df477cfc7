import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lnfs.errors import InputError
from lnfs.radiomics import measure
from lnfs.radiomics.options import OPTIONS
from lnfs.radiomics.settings import ExtractionSettings

ELABORATE = ExtractionSettings(
    feature_set="paper",
    bin_count=32,
    spacing=(1, 1, 0),
    intensity_range=(400, -200),
    normalize=True,
    log_sigmas=(3.0, 1.5),
    wavelet=True,
    other_filters=("Gradient",),
    advanced={"LoG.binCount": 8, "voxelArrayShift": 1000},
)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from([*OPTIONS, "x.y"]), inner, max_size=2),
    max_leaves=4,
)


def test_settings_survive_json():
    assert ExtractionSettings.from_json(json.loads(json.dumps(ELABORATE.to_json()))) == ELABORATE
    assert len({ELABORATE, ExtractionSettings.from_json(ELABORATE.to_json()), ExtractionSettings()}) == 2


def test_numpy_numbers_are_stored_as_plain_ones():
    settings = ExtractionSettings(bin_width=np.float32(10), spacing=[np.int64(1)] * 3)
    assert settings.to_json() == ExtractionSettings(bin_width=10, spacing=(1.0, 1.0, 1.0)).to_json()


@pytest.mark.parametrize(
    ("given_settings", "message"),
    [
        ({"engine": "fast"}, "engine must be one of auto, pyradiomics, builtin, not 'fast'"),
        ({"bin_width": 0}, "bin_width must be a number"),
        ({"bin_width": float("nan")}, "bin_width must be a number"),
        ({"bin_count": 5000}, "bin_count must be a whole number from 1 to 1,024, not 5000"),
        ({"spacing": (1, 1)}, "spacing must be a list of 3 values"),
        ({"log_sigmas": (0,)}, "log_sigmas must be a list"),
        ({"features": ["glcm_IDM"]}, "Did you mean glcm_Idm"),
        ({"original": False}, "No image is left"),
        ({"advanced": {"binWidth": 5}}, "Set bin_width"),
        ({"advanced": {"LoG.sigma": [1]}}, "Set log_sigmas"),
        ({"engine": "builtin", "advanced": {"Original.distances": [2]}}, "built-in engine lacks distances"),
        ({"engine": "builtin", "other_filters": ["LBP3D"]}, "built-in engine lacks LBP3D"),
        ({"binwidth": 5}, "Did you mean bin_width"),
    ],
)
def test_a_bad_setting_is_named(given_settings, message):
    with pytest.raises(InputError, match=message):
        ExtractionSettings.from_json(given_settings)


@given(st.dictionaries(st.sampled_from(list(ELABORATE.to_json())), json_values, max_size=2) | json_values)
def test_damaged_json_gives_settings_or_a_message(content):
    try:
        settings = ExtractionSettings.from_json(content)
    except InputError:
        return
    assert ExtractionSettings.from_json(settings.to_json()) == settings


def test_differences_are_named():
    assert ExtractionSettings().differences(ExtractionSettings(bin_width=10, spacing=(1, 1, 1))) == [
        "resampled voxel size: none against [1, 1, 1]",
        "bin width: 25 against 10",
    ]
    finer = ExtractionSettings(wavelet=True, advanced={"Wavelet.binWidth": 5})
    assert finer.differences(ExtractionSettings(wavelet=True)) == ["bin width: 5 against 25 (Wavelet)"]
    assert ExtractionSettings(feature_set="paper").differences(finer) == [
        "features: 121 against 107, with firstorder_StandardDeviation and others in only one",
        "images: Original against Original and Wavelet",
    ]
    assert ExtractionSettings(log_sigmas=[2]).differences(ExtractionSettings(log_sigmas=[2.0]))


def test_the_engine_and_settings_without_effect_are_no_difference():
    idle = {"interpolator": "sitkLinear", "normalizeScale": 100, "level": 2, "LoG.binCount": 3, "padDistance": 9}
    other = ExtractionSettings(engine="builtin", bin_count=8, bin_width=3, advanced=idle)
    assert ExtractionSettings(bin_count=8).differences(other) == []


def test_the_methods_sentence_gives_the_settings():
    assert ExtractionSettings().describe().endswith("with no resampling and a fixed bin width of 25.")
    for phrase in ("27 of shape", "sigma 1.5 and 3 mm", "-200 to 400", "32 bins", "voxelArrayShift 1000", "B-spline"):
        assert phrase in ELABORATE.describe()


def test_the_recorded_settings_suit_either_engine():
    record = measure.describe_engine(ExtractionSettings(engine="builtin", wavelet=True))
    assert record["engine"] == "builtin"
    assert ExtractionSettings.from_json(record["settings"]) == ExtractionSettings(wavelet=True)
    assert {"lnfs", "numpy", "SimpleITK", "PyWavelets"} == record["versions"].keys()


def test_pyradiomics_is_the_default_where_it_can_be_imported():
    pytest.importorskip("radiomics")
    record = measure.describe_engine(ExtractionSettings())
    assert record["engine"] == "pyradiomics"
    assert record["versions"]["pyradiomics"][0].isdigit()


def test_without_pyradiomics_the_built_in_engine_serves_or_says_what_it_lacks(monkeypatch):
    monkeypatch.setitem(sys.modules, "radiomics", None)
    monkeypatch.delitem(sys.modules, "lnfs.radiomics.pyradiomics_engine", raising=False)
    monkeypatch.setattr(measure, "_has_pyradiomics", measure._has_pyradiomics.__wrapped__)
    assert measure.choose_engine(ExtractionSettings()) == "builtin"
    with pytest.raises(InputError, match=r"cannot be imported here.*pip install"):
        measure.choose_engine(ExtractionSettings(engine="pyradiomics"))
    with pytest.raises(InputError, match="lacks gldm_a"):
        measure.choose_engine(ExtractionSettings(advanced={"gldm_a": 2}))


def test_settings_and_names_import_only_the_standard_library():
    code = "import sys, lnfs.radiomics.names, lnfs.radiomics.settings as s; s.ExtractionSettings().describe()"
    code += "; print(*{'numpy', 'yaml', 'SimpleITK', 'pywt'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""
