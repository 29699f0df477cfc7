"""With any setting, measuring a crop gives what pyradiomics gives on the whole volume."""

import json

import numpy as np
import pytest
import SimpleITK as sitk

from lnfs.radiomics import measure as measure_module
from lnfs.radiomics.measure import Scan
from lnfs.radiomics.settings import ExtractionSettings
from support.engine import as_image, ball, cropped, measure, mismatches, reference, textured

SHAPE = (21, 96, 91)
FEW = {"shape": ["MeshVolume", "SurfaceArea"], "firstorder": [], "glcm": ["Contrast", "JointEntropy"]}
FILTERS = {"LoG": {"sigma": [0.8, 2]}, "Wavelet": {}}
ISOTROPIC = {"resampledPixelSpacing": [1, 1, 1]}


def node(dtype=np.int16, centre=(10, 44, 47), spacing=(0.7, 0.8, 2.0)):
    return as_image(textured(SHAPE, dtype), spacing), as_image(ball(SHAPE, centre, (2.5, 5, 6)), spacing)


@pytest.fixture
def differences(tmp_path):
    def compare(image, mask, setting=None, images=None, features=FEW, engine="builtin"):
        pytest.importorskip("radiomics")
        params = {"setting": setting or {}, "imageType": images or {"Original": {}}, "featureClass": features}
        (tmp_path / "params.json").write_text(json.dumps(params))
        settings = ExtractionSettings.from_params(tmp_path / "params.json", engine)
        return mismatches(Scan(image, settings).measure(cropped(mask)).features, reference(image, mask, params))

    return compare


@pytest.mark.parametrize("dtype", [np.int16, np.float32, np.float64])
@pytest.mark.parametrize(
    ("setting", "images"),
    [
        ({}, FILTERS),
        (ISOTROPIC, None),
        ({"resampledPixelSpacing": [1.5, 1.5, 0], "padDistance": 3}, FILTERS),
        ({"normalize": True, "normalizeScale": 100, "removeOutliers": 1.5, **ISOTROPIC}, None),
        ({"resegmentRange": [40, 90], "binCount": 8}, None),
    ],
)
def test_cropping_changes_no_value_for_any_voxel_type(differences, dtype, setting, images):
    assert not differences(*node(dtype), setting, images)


@pytest.mark.parametrize(
    ("setting", "images"),
    [
        ({"resegmentRange": [75]}, None),
        ({"resegmentRange": [-1, 1], "resegmentMode": "sigma", "resegmentShape": True}, None),
        ({"resegmentRange": [0.5, 0.9], "resegmentMode": "relative"}, None),
        ({**ISOTROPIC, "interpolator": "sitkLinear"}, None),
        ({**ISOTROPIC, "interpolator": 1}, None),
        ({**ISOTROPIC, "interpolator": "sitkLanczosWindowedSinc"}, None),
        ({**ISOTROPIC, "interpolator": None}, None),
        ({"resampledPixelSpacing": [0.7, 0.8, 2]}, {"LoG": {"sigma": [3.0]}}),
        ({"preCrop": True, "padDistance": 2}, {"LoG": {"sigma": [3.0]}, "Square": {}}),
        ({"force2D": True}, {"Wavelet": {"wavelet": "db3", "level": 2, "start_level": 1}}),
        ({"voxelArrayShift": 1000, "sigma": [1.0]}, {"Original": {"binWidth": 5}, "LoG": {"binCount": 12}}),
        ({}, {"Square": {}, "SquareRoot": {}, "Logarithm": {}, "Exponential": {}, "Gradient": {}}),
    ],
)
def test_other_settings_act_as_in_pyradiomics(differences, setting, images):
    assert not differences(*node(), setting, images)


@pytest.mark.parametrize("centre", [(0, 1, 2), (20, 94, 89)])
@pytest.mark.parametrize("setting", [{}, ISOTROPIC])
def test_a_node_at_the_edge_of_the_scan_keeps_its_values(differences, centre, setting):
    assert not differences(*node(centre=centre), setting, FILTERS)


@pytest.mark.parametrize("dtype", [np.int16, np.float64])
@pytest.mark.parametrize("spacing", [(1, 1, 3), (0.5, 0.5, 2)])
def test_new_voxels_that_fall_on_or_midway_between_old_ones_round_as_on_the_whole_scan(differences, dtype, spacing):
    image, mask = node(spacing=spacing)
    assert not differences(sitk.Cast(image, as_image(np.zeros((1, 1, 1), dtype)).GetPixelID()), mask, ISOTROPIC)


def test_an_oblique_scan_is_resampled_on_its_own_grid(differences):
    image, mask = node()
    for each in (image, mask):
        each.SetDirection(sitk.Euler3DTransform((0, 0, 0), 0.2, -0.1, 0.4).GetMatrix())
    assert not differences(image, mask, ISOTROPIC, {"Original": {}, "LoG": {"sigma": [2.0]}})


def test_a_scan_of_two_slices_is_resampled_by_the_mirrored_spline():
    values, mask = textured((2, 12, 12), np.float64), np.ones((2, 12, 12), bool)
    found = measure(as_image(values), as_image(mask), spacing=(0, 0, 1), features=["firstorder_Mean"]).features
    assert found["original_firstorder_Mean"] == pytest.approx(values.mean())


@pytest.mark.parametrize("engine", ["builtin", "pyradiomics"])
@pytest.mark.parametrize("axis", [0, 2])
def test_texture_can_keep_to_planes(differences, engine, axis):
    texture = {name: [] for name in ("glcm", "gldm", "glrlm", "glszm", "ngtdm")}
    assert not differences(*node(), {"force2D": True, "force2Ddimension": axis}, None, texture, engine)


def test_the_pyradiomics_engine_takes_the_settings_that_the_built_in_one_lacks(differences):
    setting = {"distances": [1, 2], "symmetricalGLCM": False, "weightingNorm": "euclidean", "gldm_a": 1, **ISOTROPIC}
    texture = {"shape": [], "glcm": ["Idm"], "gldm": [], "glrlm": [], "ngtdm": []}
    assert not differences(*node(), setting, {"Original": {}, "LoG": {"sigma": [1.0]}}, texture, "pyradiomics")


def test_local_binary_patterns_come_from_pyradiomics(differences):
    pytest.importorskip("skimage")
    assert not differences(*node(), {"binWidth": 1}, {"LBP2D": {}}, engine="pyradiomics")


def test_a_scan_is_normalised_once_for_all_its_nodes(monkeypatch):
    calls, normalized = [], measure_module.normalized
    monkeypatch.setattr(measure_module, "normalized", lambda *given: calls.append(1) or normalized(*given))
    scan = Scan(node()[0], ExtractionSettings(normalize=True, features=["firstorder_Mean"]))
    means = {scan.measure(cropped(node(centre=(10, y, 40))[1])).features["original_firstorder_Mean"] for y in (9, 50)}
    assert (len(means), len(calls)) == (2, 1)


def test_a_mask_off_the_grid_or_outside_the_scan_is_never_measured():
    image, mask = node()
    for shift, message in ((0.3, "grid"), (70, "within")):
        moved = cropped(mask)
        moved.SetOrigin(np.add(moved.GetOrigin(), (shift, 0, 0)))
        with pytest.raises(ValueError, match=message):
            measure(image, moved)
