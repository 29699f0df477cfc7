import pytest

from lnfs.radiomics.catalogue import ALL_FEATURES
from lnfs.radiomics.names import describe_feature, feature_type, readable_name


@pytest.mark.parametrize(
    ("name", "kind", "readable"),
    [
        ("original_shape_SurfaceVolumeRatio", "shape", "surface-to-volume ratio"),
        ("original_shape_Maximum2DDiameterRow", "shape", "maximum 2D diameter row"),
        ("original_shape2D_Perimeter", "shape", "2D perimeter"),
        ("original_firstorder_Median", "intensity", "first order statistics median"),
        ("original_glcm_Idm", "texture", "gray level co-occurrence matrix inverse difference moment"),
        ("original_glszm_ZoneEntropy", "texture", "gray level size zone matrix zone entropy"),
        ("log-sigma-3-0-mm-3D_firstorder_Mean", "intensity", "first order statistics mean (LoG 3 mm)"),
        ("log.sigma.0.5.mm.3D_firstorder_Mean", "intensity", "first order statistics mean (LoG 0.5 mm)"),
        ("T2_wavelet-LLH_firstorder_Mean", "intensity", "first order statistics mean (T2, wavelet LLH)"),
        ("ADC_original_firstorder_10Percentile", "intensity", "first order statistics 10th percentile (ADC)"),
        ("tf_GLRLM_RunEntropy", "texture", "gray level run length matrix run entropy"),
        ("sf_compactness_avg_2D", "shape", "sf_compactness_avg_2D"),
        ("hf_energy", "intensity", "hf_energy"),
        ("tf_Gabor_0.05A0.0kurt", "texture", "tf_Gabor_0.05A0.0kurt"),
        ("T1_GLCMcontrast_2", "texture", "T1_GLCMcontrast_2"),
        ("of_theta_x", "other", "of_theta_x"),
        ("Größe", "other", "Größe"),
        ("", "other", ""),
    ],
)
def test_a_column_has_a_type_and_a_readable_name(name, kind, readable):
    assert (feature_type(name), readable_name(name)) == (kind, readable)
    assert describe_feature(name).endswith(".")


def test_every_feature_of_every_image_has_a_name_and_a_sentence_of_its_own():
    images = ("original", "log-sigma-1-0-mm-3D", "log-sigma-10-mm-3D", "wavelet-LLL", "wavelet-HLL", "squareroot")
    columns = [f"{image}_{feature}" for image in images for feature in ALL_FEATURES]
    assert len(set(map(readable_name, columns))) == len(set(map(describe_feature, columns))) == len(columns)
    assert not any("_" in readable_name(column) or ". " in describe_feature(column) for column in columns)


def test_a_filtered_feature_says_what_the_filter_does():
    assert describe_feature("log-sigma-2-5-mm-3D_firstorder_Maximum") == (
        "After bringing out blobs and edges at a scale of 2.5 mm: the value of the brightest voxel."
    )
