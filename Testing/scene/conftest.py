"""Tests on Slicer's real scene, segmentation and storage code, without the application."""

from importlib.util import find_spec

import pytest


def pytest_pycollect_makemodule(module_path, parent):
    return None if find_spec("slicer_core") else _Skipped.from_parent(parent, path=module_path)


class _Skipped(pytest.Module):
    def collect(self):
        pytest.skip("slicer-core is not installed")


@pytest.fixture
def scene(monkeypatch, tmp_path):
    """An empty `slicer.mrmlScene`, and a home folder of the test's own."""
    import slicer

    scene = slicer.vtkMRMLScene()
    manager = slicer.vtkDataIOManager()
    manager.SetCacheManager(slicer.vtkCacheManager())
    scene.SetDataIOManager(manager)
    application = slicer.vtkSlicerApplicationLogic()
    application.SetMRMLScene(scene)
    logics = [slicer.vtkMRMLColorLogic(), slicer.vtkSlicerVolumesLogic(), slicer.vtkSlicerSegmentationsModuleLogic()]
    for logic in logics:
        logic.SetMRMLApplicationLogic(application)
        logic.SetMRMLScene(scene)
    monkeypatch.setattr(slicer, "mrmlScene", scene, raising=False)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    yield scene
    scene.Clear(True)
    for logic in (*logics, application):
        logic.SetMRMLScene(None)


@pytest.fixture
def room(scene):
    from LNFeatureSelectionLib.reading.room import ReadingRoom

    room = ReadingRoom()
    yield room
    room.cleanup()
