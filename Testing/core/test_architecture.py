"""Imports go one way, and start-up stays light."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

MODULE = Path(__file__).parents[2] / "LNFeatureSelection"
SLICER = {"slicer", "vtk", "qt", "ctk", "LNFeatureSelectionLib"}
MAY_NOT_IMPORT = {
    "lnfs": SLICER | {"pandas"},
    "lnfs/selection": {"lnfs.tables", "lnfs.validation", "lnfs.evidence", "lnfs.runs", "lnfs.report", "lnfs.cli"},
    "lnfs/validation": {"lnfs.evidence", "lnfs.runs", "lnfs.signature", "lnfs.report", "lnfs.cli"},
    "lnfs/evidence": {"lnfs.runs", "lnfs.signature", "lnfs.report", "lnfs.cli"},
    **{
        f"lnfs/{early}": {"lnfs.validation", "lnfs.evidence", "lnfs.runs", "lnfs.signature", "lnfs.report", "lnfs.cli"}
        for early in ("cohort", "imaging", "radiomics", "extraction", "tables")
    },
    **{f"lnfs/{late}": {"lnfs.cli"} for late in ("runs", "signature", "report")},
    "LNFeatureSelectionLib": {"LNFeatureSelectionLib.ui"},
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("folder", MAY_NOT_IMPORT)
def test_imports_go_one_way(folder):
    paths = [path for path in (MODULE / folder).rglob("*.py") if "ui" not in path.relative_to(MODULE).parts]
    banned = tuple(f"{name}." for name in MAY_NOT_IMPORT[folder])
    assert paths
    assert [(path.name, name) for path in paths for name in imports(path) if f"{name}.".startswith(banned)] == []


@pytest.mark.parametrize(
    ("modules", "unloaded"),
    [
        ("lnfs.cli", "numpy"),
        ("lnfs.runs.folder, lnfs.selection.names, lnfs.runs.settings", "scipy sklearn joblib matplotlib filelock"),
        ("lnfs.cli.benchmark", "scipy sklearn joblib matplotlib SimpleITK"),
    ],
)
def test_heavy_libraries_load_only_when_needed(modules, unloaded):
    script = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert set(unloaded.split()).isdisjoint(loaded)
