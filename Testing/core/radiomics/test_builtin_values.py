"""The built-in engine against pyradiomics on the whole volume."""

import csv
import itertools

import numpy as np
import pytest
import SimpleITK as sitk
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import ndimage
from scipy.spatial.distance import pdist

from lnfs.imaging.images import read_image
from lnfs.imaging.inspect import inspect_mask
from lnfs.imaging.masks import read_segments
from lnfs.radiomics.builtin.cubes import piece
from lnfs.radiomics.builtin.diameters import diameter, surface_points
from lnfs.radiomics.builtin.lines import Lines
from lnfs.radiomics.builtin.shape import padded
from lnfs.radiomics.builtin.zones import zones
from lnfs.radiomics.catalogue import DEPRECATED, FEATURES
from support.engine import as_image, ball, cropped, measure, mismatches, reference, textured

spacings = st.tuples(*[st.floats(0.3, 5)] * 3)


@st.composite
def masks(draw, longest=9):
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    mask = random.random(random.integers(1, longest, 3)) < draw(st.sampled_from([0.1, 0.3, 0.6, 0.9, 1]))
    assume(mask.any() and np.count_nonzero(np.ptp(np.argwhere(mask), axis=0)) >= 2)
    return mask


def test_gives_the_107_default_features_under_pyradiomics_names_and_in_its_order():
    image, mask = as_image(textured((9, 20, 20))), as_image(ball((9, 20, 20), (4, 10, 9), (3, 6, 7)))
    ours, theirs = measure(image, cropped(mask), engine="builtin").features, reference(image, mask)
    assert list(ours) == list(theirs)
    assert len(ours) == 107
    assert all(type(value) is float for value in ours.values())


def test_equals_pyradiomics_on_every_lung_nodule(shared_data):
    folder = shared_data / "lung-nodules"
    rows = list(csv.DictReader((folder / "cohort.csv").read_text().splitlines()))
    assert len(rows) == 486
    for row in rows:
        image, mask = sitk.ReadImage(folder / row["image"]), sitk.ReadImage(folder / row["segmentation"])
        ours = measure(image, cropped(mask), engine="builtin").features
        assert not mismatches(ours, reference(image, mask)), row["image"]


@pytest.mark.parametrize(
    ("scan", "segmentation", "width"),
    [
        ("ibsi-phantom/phantom.nii.gz", "ibsi-phantom/mask.nii.gz", 25),
        ("ibsi-phantom/phantom.nii.gz", "ibsi-phantom/mask.nii.gz", 1),
        ("pyradiomics-case/brain1_image.nrrd", "pyradiomics-case/brain1_label.nrrd", 25),
        ("dicom-rtstruct/nifti/CT_image.nii.gz", "dicom-rtstruct/nifti/CT_mask.nii.gz", 25),
        ("dicom-seg/ct-3slice", "dicom-seg/partial_overlaps.dcm", 25),
        ("slicer-segmentations/CTChest4.nrrd", "slicer-segmentations/SegmentationOverlapping.seg.nrrd", 25),
    ],
)
def test_equals_pyradiomics_on_the_other_real_cases(shared_data, scan, segmentation, width):
    image = read_image(shared_data / scan)
    nodes = [inspect_mask(segment.mask, image) for segment in read_segments(shared_data / segmentation, image)]
    assert nodes
    for node in nodes:
        whole = sitk.Resample(node.mask, image, interpolator=sitk.sitkNearestNeighbor)
        ours = measure(image, node.mask, engine="builtin", bin_width=width).features
        assert not mismatches(ours, reference(image, whole, {"setting": {"binWidth": width}} if width != 25 else None))


@settings(max_examples=60)
@given(
    masks(),
    spacings,
    st.sampled_from([np.int16, np.float32, np.float64]),
    st.sampled_from([1, 20, 60, 400]),
    st.sampled_from([{"binWidth": 25}, {"binWidth": 7.3}, {"binCount": 1}, {"binCount": 16}]),
)
def test_equals_pyradiomics_on_random_masks(mask, spacing, dtype, spread, bins):
    values = np.random.default_rng(mask.sum()).uniform(-0.2 * spread, spread, mask.shape).astype(dtype)
    image, mask = as_image(values, spacing), as_image(mask, spacing)
    ours = measure(image, mask, engine="builtin", bin_width=bins.get("binWidth", 25), bin_count=bins.get("binCount"))
    classes = {name: [] for name in FEATURES if name != "shape2D"}
    assert not mismatches(ours.features, reference(image, mask, {"setting": bins, "featureClass": classes}))


@pytest.mark.parametrize("engine", ["builtin", "pyradiomics"])
@settings(max_examples=15)
@given(mask=masks(), spacing=spacings)
def test_the_paper_set_adds_deprecated_features_and_the_shape_of_the_largest_section(engine, mask, spacing):
    image, whole = as_image(textured(mask.shape), spacing), as_image(mask, spacing)
    wanted = {name: list(features) for name, features in FEATURES.items()}
    section = as_image(mask[mask.sum(axis=(1, 2)).argmax()], spacing[:2], (0, 0))
    assume(sitk.GetArrayViewFromImage(section).sum() > 1)
    flat = {"featureClass": {"shape2D": wanted.pop("shape2D")}, "setting": {"minimumROIDimensions": 1}}
    theirs = reference(image, whole, {"featureClass": wanted}) | reference(section, section, flat)
    ours = measure(image, whole, engine=engine, feature_set="paper").features
    assert len(ours) == 121
    assert {f"original_{name}" for name in DEPRECATED} <= ours.keys()
    assert not mismatches(ours, theirs)


@pytest.mark.parametrize("orientation", ["LPI", "ASL", "SRP"])
def test_the_largest_section_is_axial_however_the_scan_is_stored(orientation):
    mask = np.zeros((4, 9, 9), bool)
    mask[1, 2:4, 1:7] = mask[2, 2:5, 2:6] = mask[3, 3, 3] = True  # two sections of 12 voxels
    stored = [as_image(textured(mask.shape)), as_image(mask)]
    turned = [sitk.DICOMOrient(each, orientation) for each in stored]
    wanted = [f"shape2D_{name}" for name in FEATURES["shape2D"]]
    first, second = (measure(*pair, engine="builtin", features=wanted).features for pair in (stored, turned))
    assert first["original_shape2D_MaximumDiameter"] > 6 * 0.7
    assert second == pytest.approx(first)


def test_every_marching_cubes_pattern_has_pyradiomics_area_and_volume():
    measure_mesh = pytest.importorskip("radiomics").cShape.calculate_coefficients
    spacing = np.array([1.13, 0.71, 2.37])
    for pattern in range(256):
        area, volume, _ = measure_mesh((pattern >> np.arange(8) & 1).astype(bool).reshape(2, 2, 2), spacing)
        normals, share = piece(pattern)
        assert np.linalg.norm(normals * spacing.prod() / spacing, axis=1).sum() == pytest.approx(area)
        assert share * spacing.prod() == pytest.approx(volume)


@pytest.mark.parametrize("radii", [(2, 3, 4), (12, 12, 12), (0.4, 300, 300)])
def test_diameters_equal_a_search_of_all_pairs(radii):
    shape = [int(2 * radius) + 1 for radius in radii]
    grid = surface_points(padded(ball(shape, np.array(shape) // 2, radii)))
    if shape[0] == 1:
        grid = grid[:, grid[0] == 2]  # points that all lie in one plane
    points = grid / 2
    assert diameter(points, np.zeros_like(grid[0])) == pytest.approx(pdist(points.T).max())
    in_planes = max(pdist(points.T[grid[0] == plane]).max(initial=0) for plane in np.unique(grid[0]))
    assert diameter(points[1:], grid[0]) == pytest.approx(in_planes)


@given(masks(longest=25), st.integers(1, 9))
def test_zones_are_the_connected_parts_of_each_grey_level(mask, levels):
    image = np.random.default_rng(levels).integers(0, levels, mask.shape)
    found = zones(Lines(mask, None).match(image[mask], levels).links, image[mask])
    parts = [ndimage.label(mask & (image == level), np.ones((3, 3, 3)))[0] for level in range(levels)]
    expected = [zip(itertools.repeat(level), np.bincount(part.ravel())[1:]) for level, part in enumerate(parts)]
    assert sorted(zip(*found, strict=True)) == sorted(itertools.chain(*expected))
