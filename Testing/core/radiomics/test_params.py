import json
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from lnfs.errors import InputError
from lnfs.radiomics.catalogue import FEATURES
from lnfs.radiomics.options import IMAGE_TYPES, OPTIONS
from lnfs.radiomics.settings import ExtractionSettings

TEXT = """\
# Hals-Lymphknoten, größere Studie
imageType:
  Original: {}
  LoG:
    sigma: [1.0, 3.0]
featureClass:
  shape:
    - Sphericity
  ngtdm:
setting:
  binWidth: 10
  label: 1
  correctMask: true
  resampledPixelSpacing: [1, 1, 1]
  weightingNorm:
"""
EXPECTED = ExtractionSettings(
    features=("shape_Sphericity", *(f"ngtdm_{name}" for name in FEATURES["ngtdm"])),
    bin_width=10,
    spacing=(1, 1, 1),
    log_sigmas=(1.0, 3.0),
)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("größe")

    def read(content, name="params.yaml", engine="auto"):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return ExtractionSettings.from_params(folder / name, engine)

    return read


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        f"---\n\n{TEXT}\n\n",
        TEXT.replace("10", "010"),
        TEXT.replace("10", "1e1"),
        TEXT.replace("10", "'10.0'"),
        TEXT.replace("Norm:", "Norm: None"),
    ],
)
def test_a_file_gives_the_same_settings_however_it_is_saved(read, content):
    assert read(content).to_json() == EXPECTED.to_json()


def test_json_is_read_too(read):
    assert read(json.dumps(yaml.safe_load(TEXT), indent="\t"), "params.json") == EXPECTED


def test_a_file_of_defaults_gives_the_default_settings(read):
    classes = "".join(f"  {name}: []\n" for name in FEATURES if name != "shape2D")
    text = f"setting: {{binWidth: 25, padDistance: 5.0, distances: [1], interpolator: 3}}\nfeatureClass:\n{classes}"
    assert read(text) == ExtractionSettings()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no settings"),
        ("binWidth: 5", "line 1: 'binWidth' is not a known section"),
        ("settings:\n  binWidth: 5", "Did you mean setting"),
        ("setting:\n  binwidth: 5", "line 2: .* Did you mean binWidth"),
        ("setting:\n  binWidth:5", "line 2: expected a setting followed by a colon and a space"),
        ("setting:\n  binWidth: 2,5", "line 2: binWidth must be a number .* not '2,5'"),
        ("setting:\n  binWidth: 5\n  binWidth: 6", "line 3: binWidth is given twice"),
        ("setting:\n\tbinWidth: 5", "line 2: not valid YAML"),
        ("setting:\n  binWidth:", "line 2: binWidth must be a number"),
        ("setting:\n  label: 2", "line 2: label cannot choose the nodes"),
        ("setting:\n  wavelet: morl", "wavelet must be a discrete wavelet"),
        ("imageType:\n  LoG: {}", "line 2: LoG needs sigma"),
        ("imageType:\n  LoG: {sigma: []}", "LoG needs sigma"),
        ("imageType:\n  Wavelet: {normalize: true}", "normalize has no effect under the image type Wavelet"),
        ("imageType:\n  Log: {sigma: [1]}", "Did you mean LoG"),
        ("featureClass:\n  glcm: [Idm, Homogeneity1]", "line 2: 'Homogeneity1' is not a known glcm feature"),
        ("voxelSetting:\n  kernelRadius: 2", "voxelSetting is for feature maps"),
        ("setting: &loop {sigma: [*loop]}", "expected a value or a plain list"),
        ("setting: " + "[" * 5000, "not a parameter file|not valid YAML"),
        (b"\x89PNG\r\n\x1a\n\x00", "not a parameter file"),
        ("#" * 200_000, "too large"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_fault_is_named_with_file_and_line(read, content, message):
    with pytest.raises(InputError, match=rf"params\.yaml.*({message})"):
        read(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"none\.yaml: No such file"):
        ExtractionSettings.from_params(tmp_path / "none.yaml")


@pytest.mark.parametrize("line", ["distances: [2]", "symmetricalGLCM: false", "weightingNorm: infinity", "gldm_a: 1"])
def test_a_setting_that_the_built_in_engine_lacks_is_refused_by_name(read, line):
    with pytest.raises(InputError, match=rf"params\.yaml: The built-in engine lacks {line.split(':')[0]}"):
        read(f"setting:\n  {line}", engine="builtin")


def test_every_setting_and_image_type_of_pyradiomics_is_known():
    radiomics = pytest.importorskip("radiomics")
    schema = yaml.safe_load(Path(radiomics.getParameterValidationFiles()[0]).read_text())
    others = {"additionalInfo", "correctMask", "geometryTolerance", "label", "label_channel"}
    assert set(schema["mapping"]["setting"]["mapping"]) == set(OPTIONS) | others
    assert set(radiomics.getImageTypes()) == set(IMAGE_TYPES)


@settings(max_examples=200)
@given(st.integers(0, len(TEXT)), st.integers(0, 9), st.text(":-[]{},&*!?#'\" \n0.e~", max_size=4))
def test_a_mangled_file_gives_settings_or_a_message(read, place, cut, inserted):
    try:
        found = read(TEXT[:place] + inserted + TEXT[place + cut :])
    except InputError as error:
        found = str(error)
    assert isinstance(found, ExtractionSettings) or "params.yaml" in found
