"""Nodes that cannot be measured, or only in part. Both engines treat them alike, and in silence."""

import math
import pickle

import numpy as np
import pytest

from lnfs.radiomics import limits
from lnfs.radiomics.measure import Unmeasurable, _real
from support.engine import as_image, ball, measure, textured

SHAPE = (8, 16, 16)
NODE = ball(SHAPE, (4, 8, 8), (2, 4, 5))

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(params=["builtin", "pyradiomics"])
def run(request, capfd, caplog):
    if request.param == "pyradiomics":
        pytest.importorskip("radiomics")

    def run(mask=NODE, values=None, **settings):
        image = as_image(textured(mask.shape) if values is None else values)
        return measure(image, as_image(mask), engine=request.param, **settings)

    yield run
    assert capfd.readouterr() == ("", "")
    assert not caplog.get_records("call")


def only(*points):
    mask = np.zeros(SHAPE, bool)
    for point in points:
        mask[point] = True
    return mask


@pytest.mark.parametrize(
    ("mask", "settings", "message"),
    [
        (only(), {}, "too small: It has 0 voxels"),
        (only((1, 1, 1)), {}, "too small: It has 1 voxel\\."),
        (only((1, 1, 1), (1, 1, 2)), {}, "only a line: It has 2 voxels"),
        (only(np.s_[:, 3, 3]), {}, "only a line: It has 8 voxels"),
        (only(np.s_[2, :3, :3]), {"advanced": {"minimumROIDimensions": 3}}, "only a slice: It has 9 voxels"),
        (only(np.s_[2, :3, :3]), {"advanced": {"minimumROISize": 9}}, "too small: .* more than 9"),
        (only(np.s_[2:4, :2, :2]), {"spacing": (9, 9, 9)}, "too small: It has 0 voxels after resampling"),
        (NODE, {"intensity_range": (900, 1000)}, f"outside the intensity range: Its {NODE.sum()} voxels .* 900 to"),
        (NODE, {"bin_width": 0.01}, "too many grey levels: .* bin width of 0.01 .* limit is 1,024"),
        (NODE, {"bin_width": 1e-9}, "too many grey levels"),
        (NODE, {"spacing": (0.01, 0.01, 0.01)}, "too many voxels: .* after resampling; the limit is 4,000,000"),
        (NODE, {"spacing": (1e-300, 1e-300, 1)}, "too many voxels"),
        (only((0, 0, 0), (7, 15, 15)), {"spacing": (0.02, 0.02, 0.02)}, "too many voxels: The box .* 50,000,000"),
        (NODE, {"log_sigmas": (1, 30)}, "image too small for the filter: .* 16 × 16 × 8 .* sigma 30"),
    ],
)
def test_a_node_that_cannot_be_measured_is_refused_with_counts(run, mask, settings, message):
    with pytest.raises(Unmeasurable, match=message):
        run(mask, **settings)


def test_one_voxel_left_in_the_intensity_range_is_too_few(run):
    with pytest.raises(Unmeasurable, match=f"It has 1 voxel of {NODE.sum()} within the intensity range"):
        run(values=500 * only((4, 8, 8)).astype(np.int16), intensity_range=(100,))


def test_a_node_of_fill_values_too_large_to_bin_is_refused(run):
    with pytest.raises(Unmeasurable, match="bin width of 25 leaves bins finer than the precision"):
        run(values=np.full(SHAPE, 3e38, np.float32))


def test_a_node_past_the_voxel_limit_is_refused(run):
    shape = (101, 200, 200)
    assert math.prod(shape) > limits.MAX_VOXELS
    with pytest.raises(Unmeasurable, match="too many voxels: It has 4,040,000 voxels"):
        run(np.ones(shape, bool), np.zeros(shape, np.int16))


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_voxels_without_a_value_are_counted(run, bad):
    values = textured(SHAPE, np.float32)
    values[4, 8, 7:10] = bad
    with pytest.raises(Unmeasurable, match=f"voxels without a value: 3 of its {NODE.sum()} voxels"):
        run(values=values, intensity_range=(-100, 200))


def test_nan_beside_a_node_matters_only_to_a_filter_that_reaches_it(run):
    values = textured(SHAPE, np.float32)
    clean = run(values=values)
    values[4, 8, 14] = np.nan
    assert run(values=values) == clean
    with pytest.raises(Unmeasurable, match="NaN or infinite in the wavelet-LLH image"):
        run(values=values, wavelet=True, features=["firstorder_Mean"])


def test_a_single_grey_level_is_flagged_with_range_and_bin_width(run):
    found = run(values=30 + textured(SHAPE) % 10)
    assert "from 30 to 39" in found.flags["single grey level"]
    assert "bin width of 25" in found.flags["single grey level"]
    assert all(map(math.isfinite, found.features.values()))
    assert run().flags == {}


def test_undefined_values_are_missing_rather_than_zero_and_the_columns_stay(run):
    found = run(only((1, 1, 1), (3, 5, 8), (6, 2, 12)), feature_set="paper")
    assert list(found.features) == list(run(feature_set="paper").features)
    assert math.isnan(found.features["original_glcm_Contrast"])
    assert math.isnan(found.features["original_glrlm_RunEntropy"])
    assert found.features["original_shape_VoxelVolume"] == pytest.approx(3 * 0.7 * 0.8 * 2)
    assert not any(map(math.isinf, found.features.values()))
    assert "for its 3 voxels" in found.flags["undefined features"]


def test_a_line_across_the_planes_of_2d_texture_has_no_pairs(run):
    found = run(only(np.s_[:, 3, 3]), advanced={"force2D": True, "minimumROIDimensions": 1})
    assert math.isnan(found.features["original_glcm_Idm"])


def test_every_node_has_every_column_of_every_filter(run):
    settings = {"log_sigmas": (1.0, 2.5), "wavelet": True, "features": ["shape_Flatness", "glcm_Idm"]}
    columns = list(run(**settings).features)
    assert columns[:3] == ["original_shape_Flatness", "original_glcm_Idm", "log-sigma-1-0-mm-3D_glcm_Idm"]
    assert len(columns) == 12
    assert list(run(only(np.s_[0, :2, :2]), **settings).features) == columns


def test_only_finite_real_values_come_out():
    assert _real(np.array(2 + 1e-12j)) == 2
    assert all(math.isnan(_real(value)) for value in (2 + 1j, np.inf, -np.inf, np.nan, complex(1, np.nan)))


def test_a_refusal_can_travel_between_processes():
    copy = pickle.loads(pickle.dumps(Unmeasurable("too small", "It has 1 voxel.")))
    assert (copy.reason, copy.detail) == ("too small", "It has 1 voxel.")
