import gzip
import struct
import sys

import numpy as np
import pytest
import SimpleITK as sitk
from hypothesis import given
from hypothesis import strategies as st

from lnfs.errors import InputError
from lnfs.imaging import volumes
from lnfs.imaging.images import read_image
from lnfs.imaging.masks import read_segments
from lnfs.imaging.write import write_image, write_segments
from support.engine import as_image
from support.scans import FIRST, LABELS, save, scan, segment

FORMATS = [(".nrrd", False), (".nrrd", True), (".nii", False), (".nii.gz", True), (".mha", False), (".mha", True)]
DETACHED = [(".nhdr", True), (".mhd", False), (".mhd", True)]


def assert_same(found, expected):
    np.testing.assert_array_equal(sitk.GetArrayViewFromImage(found), sitk.GetArrayViewFromImage(expected))
    for what in ("GetOrigin", "GetSpacing", "GetDirection"):
        assert getattr(found, what)() == pytest.approx(getattr(expected, what)(), abs=1e-4)


@pytest.mark.parametrize(("suffix", "compress"), FORMATS + DETACHED)
def test_each_format_gives_the_same_image(tmp_path, suffix, compress):
    image = sitk.DICOMOrient(scan(), "PIR")
    assert_same(read_image(save(tmp_path / f"ct{suffix}", image, compress)), image)


@pytest.mark.parametrize("name", ["CT.NRRD", "CT.NII.GZ", "CT.MHA"])
def test_suffixes_in_capitals_are_read(tmp_path, name):
    assert_same(read_image(save(tmp_path / name.lower(), scan()).rename(tmp_path / name)), scan())


@pytest.mark.parametrize("compress", [False, True])
def test_itk_reads_what_we_write(tmp_path, compress):
    image = sitk.Cast(sitk.DICOMOrient(scan(), "SAL"), sitk.sitkFloat32)
    write_image(tmp_path / "ct.nrrd", image, compress=compress)
    assert_same(sitk.ReadImage(tmp_path / "ct.nrrd"), image)


@pytest.mark.parametrize("platform", ["linux", "win32"])
@pytest.mark.parametrize("name", ["Müller 颈部.nrrd", "шея.nii.gz", "ct.mhd", "ct.nhdr"])
def test_paths_in_any_script_are_read(tmp_path, monkeypatch, name, platform):
    save(tmp_path / "plain" / name, scan())
    folder = (tmp_path / "plain").rename(tmp_path / "Bárdosi λ")
    names, set_name = [], sitk.ImageFileReader.SetFileName
    monkeypatch.setattr(sitk.ImageFileReader, "SetFileName", lambda *call: names.append(call[1]) or set_name(*call))
    monkeypatch.setattr(volumes, "sys", type("System", (), {"platform": platform}))
    assert_same(read_image(folder / name), scan())
    assert names[0].isascii() == (platform == "win32")


def test_the_letters_are_named_where_no_plain_temporary_folder_exists(tmp_path, monkeypatch):
    path = save(tmp_path / "é.nrrd", scan())
    monkeypatch.setattr(volumes, "sys", type("System", (), {"platform": "win32"}))
    monkeypatch.setattr(volumes.tempfile, "gettempdir", lambda: "C:/Users/José/Temp")
    monkeypatch.delenv("PROGRAMDATA", raising=False)
    with pytest.raises(InputError, match="these letters"):
        read_image(path)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows names that are not Unicode")
def test_a_name_in_a_legacy_encoding_is_read(tmp_path):
    assert_same(read_image(save(tmp_path / "a.nrrd", scan()).rename(tmp_path / "M\udcfcller.nrrd")), scan())


@pytest.mark.parametrize("kept", [0, 0.01, 0.5, 0.995])
@pytest.mark.parametrize(("suffix", "compress"), FORMATS)
def test_a_truncated_file_gives_one_message(tmp_path, capfd, suffix, compress, kept):
    path = save(tmp_path / f"ct{suffix}", scan(), compress)
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(InputError, match=rf"ct{suffix}: cannot be read"):
        read_image(path)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("suffix", [".nrrd", ".nii.gz", ".mha"])
def test_a_changed_bit_in_compressed_voxels_is_noticed(tmp_path, suffix):
    path = save(tmp_path / f"ct{suffix}", scan(), compress=True)
    content = bytearray(path.read_bytes())
    content[-300] ^= 16
    path.write_bytes(content)
    with pytest.raises(InputError, match="damaged"):
        read_image(path)


@pytest.mark.parametrize("name", ["ct.nrrd", "ct.nii", "ct.nii.gz", "ct.mha", "ct.dcm", "ct.png"])
def test_a_wrong_or_missing_file_is_named(tmp_path, name):
    with pytest.raises(InputError, match=f"{name}: No such file"):
        read_image(tmp_path / name)
    (tmp_path / name).write_text("patient,class\n" * 50)
    for read in (read_image, lambda path: read_segments(path, scan())):
        with pytest.raises(InputError, match=name):
            read(tmp_path / name)


def test_other_kinds_of_image_are_refused_by_name(tmp_path):
    write_segments(tmp_path / "nodes.nrrd", [segment("a", FIRST)], scan())
    sheared = scan()
    sheared.SetDirection((1, 0, 0, 0, 1, 0.3, 0, 0, 0.954))
    for path, cause in [
        (save(tmp_path / "flat.nrrd", scan()[:, :, 0]), "2D"),
        (save(tmp_path / "time.nii", sitk.JoinSeries([scan(), scan()])), "several volumes"),
        (save(tmp_path / "colour.mha", sitk.Compose([scan()] * 3)), "colours"),
        (save(tmp_path / "tilted.nrrd", sheared), "tilted gantry"),
        (tmp_path / "nodes.nrrd", "swapped"),
    ]:
        with pytest.raises(InputError, match=f"{path.name}.*{cause}"):
            read_image(path)


def test_too_many_voxels_are_refused_from_the_header(tmp_path):
    path = tmp_path / "huge.nrrd"
    path.write_text("NRRD0004\ntype: uchar\ndimension: 3\nsizes: 9000 9000 9000\nencoding: gzip\n\nx")
    with pytest.raises(InputError, match=r"9000 × 9000 × 9000 voxels .* limit of 1,073,741,824"):
        read_image(path)


def test_nifti_is_rescaled_as_itk_does(tmp_path):
    path = save(tmp_path / "ct.nii", scan())
    content = bytearray(path.read_bytes())
    struct.pack_into("<ff", content, 112, 0.37, -1024)
    path.write_bytes(content)
    assert_same(read_image(path), sitk.ReadImage(path))
    assert read_image(path)[0, 0, 0] == pytest.approx(scan()[0, 0, 0] * 0.37 - 1024)


def test_big_endian_nifti_is_read(tmp_path):
    content = save(tmp_path / "ct.nii", scan()).read_bytes()
    layout = "i10s18sihcc8h3f4h8f3fhcc4f2i80s24s2h18f16s4s"
    header = struct.pack(f">{layout}", *struct.unpack_from(f"<{layout}", content))
    (tmp_path / "big.nii").write_bytes(header + bytes(4) + np.frombuffer(content[352:], "<i2").astype(">i2").tobytes())
    assert_same(read_image(tmp_path / "big.nii"), scan())


def test_nifti_that_a_browser_has_unpacked_is_read(tmp_path):
    path = save(tmp_path / "ct.nii.gz", scan())
    path.write_bytes(gzip.decompress(path.read_bytes()))
    assert_same(read_image(path), scan())


def test_nan_in_nifti_does_not_become_zero(tmp_path):
    image = as_image(np.where(FIRST, np.nan, 1.0))
    assert_same(read_image(save(tmp_path / "ct.nii.gz", image)), image)


@given(st.sampled_from([".seg.nrrd", ".nii", ".mha"]), st.floats(0, 1), st.binary(max_size=3), st.integers(0, 3))
def test_a_damaged_header_is_read_or_refused(tmp_path_factory, suffix, where, new, removed):
    path = tmp_path_factory.getbasetemp() / f"damaged{suffix}"
    if suffix == ".seg.nrrd":
        write_segments(path, [segment("a", FIRST, "ecs")], scan())
    else:
        save(path, LABELS)
    content = path.read_bytes()
    at = int(where * min(len(content), 1000 if suffix == ".seg.nrrd" else 350))
    path.write_bytes(content[:at] + new + content[at + removed :])
    try:
        outcome = all(each.mask or each.problem for each in read_segments(path, scan()))
    except InputError as error:
        outcome = path.name in str(error)
    assert outcome
