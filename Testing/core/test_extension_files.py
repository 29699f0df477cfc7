"""What the extension ships and installs."""

import json
import re
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from LNFeatureSelectionLib import dependencies
from lnfs.errors import InputError

ROOT = Path(__file__).resolve().parents[2]
MODULE = ROOT / "LNFeatureSelection"


def test_cmake_lists_every_file_of_the_module():
    lists = re.findall(r"set\(MODULE_PYTHON_\w+\s([^)]*)\)", (MODULE / "CMakeLists.txt").read_text())
    listed = " ".join(lists).replace("${MODULE_NAME}", MODULE.name).split()
    paths = (path.relative_to(MODULE).as_posix() for path in MODULE.rglob("*") if path.is_file())
    present = [path for path in paths if not re.search(r"__pycache__|\.egg-info|(^|/)\.|CMakeLists", path)]
    assert sorted(listed) == sorted(present)


def test_slicer_finds_one_module_in_the_folder():
    assert [path.name for path in MODULE.glob("*.py")] == ["LNFeatureSelection.py"]


def test_the_catalogue_points_at_the_homepage_and_at_pictures_that_exist():
    settings = dict(re.findall(r'set\(EXTENSION_(\w+) "(.*)"\)', (ROOT / "CMakeLists.txt").read_text()))
    assert json.loads((ROOT / "LNFeatureSelection.json").read_text())["scm_url"] == settings["HOMEPAGE"] + ".git"
    for address in (settings["ICONURL"], settings["SCREENSHOTURLS"]):
        assert (ROOT / address[address.index("Resources/") :]).read_bytes().startswith(b"\x89PNG")


def test_slicer_installs_what_pip_installs():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert dependencies.REQUIREMENTS.read_text().splitlines() == declared


def test_absent_and_outdated_packages_are_missing(tmp_path, monkeypatch):
    (tmp_path / "requirements.txt").write_text("numpy>=2\njoblib>=999\nlnfs-absent\n")
    monkeypatch.setattr(dependencies, "REQUIREMENTS", tmp_path / "requirements.txt")
    assert [requirement.name for requirement in dependencies.missing_packages()] == ["joblib", "lnfs-absent"]


def test_an_install_pins_all_but_the_missing_packages():
    pins = dependencies.constraints([Requirement("Joblib>=999")])
    assert {f"{name}=={metadata.version(name)}" for name in ("numpy", "simpleitk", "pillow")} <= set(pins)
    assert not [pin for pin in pins if pin.startswith("joblib")]


def test_a_bundled_package_is_never_replaced():
    with pytest.raises(InputError, match="simpleitk is too old"):
        dependencies.constraints([Requirement("SimpleITK>=999")])
