"""Whether a run still stands for the nodes as they are now."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from LNFeatureSelectionLib.reading.model import NodeId, Scan
from lnfs.cohort.study import stamp
from lnfs.errors import InputError
from lnfs.runs.folder import RECORD, open_run
from lnfs.tables.words import counted


def changes_since(folder: Path, scans: Sequence[Scan]) -> str:
    """A sentence on what has changed. Empty text if nothing has, or if the run has none of these scans."""
    started, analysed = _analysed(folder, stamp(folder / RECORD))
    if {node[:2] for node in analysed}.isdisjoint((scan.patient, scan.name) for scan in scans):
        return ""
    now = {scan.run_id(node): node.node_class for scan in scans for node in scan.nodes}
    if changed := sum(now.get(node, was) != was for node, was in analysed.items()):
        what = f"the class of {counted(changed, 'node')} has changed"
    elif gone := len(analysed.keys() - now.keys()):
        what = f"{counted(gone, 'node')} went, or moved to another patient or scan,"
    elif edited := sum(scan.edited > started for scan in scans if scan.nodes):
        what = f"{counted(edited, 'scan')} had nodes added or edited"
    else:
        return ""
    return f"These results are older than the labels: {what} since the run. Run again to bring them up to date."


@lru_cache(maxsize=1)
def _analysed(folder: Path, _version: object) -> tuple[float, dict[NodeId, str]]:
    """When the run started, and the class that each of its nodes had. None of them until it has its features."""
    try:
        run = open_run(folder)
        table, started = run.features(), datetime.fromisoformat(str(run.info.get("started"))).timestamp()
    except (InputError, ValueError):
        return 0.0, {}
    nodes = zip(table.patients, table.scans, table.columns.get("segment_id", ()), strict=False)
    return started, dict(zip(nodes, table.classes, strict=False))
