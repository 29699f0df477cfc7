"""CPU time of a run's plots and report in a fresh process, against the same box plots alone through pyplot."""

import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import lnfs

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.cohorts import node_table

_OURS = """
import sys, time, lnfs.runs.pipeline, matplotlib.backends.backend_agg, jinja2, lnfs.report
run = lnfs.open_run(sys.argv[1])
start = time.process_time()
lnfs.report.write_report(run)
print(time.process_time() - start)
"""
_PEER = """
import sys, time, lnfs.runs.pipeline, matplotlib
matplotlib.use("agg")
import matplotlib.pyplot as plt
run = lnfs.open_run(sys.argv[1])
start = time.process_time()
for target in run.targets:
    names = run.info["settings"]["selectors"]
    figure, axes = plt.subplots(figsize=(7, 4.3), layout="constrained")
    axes.boxplot([[row["bacc_heldout"] for row in run.table("scores", target, name)] for name in names])
    axes.set_xticklabels(names, rotation=50)
    for suffix in (".png", ".svg"):
        figure.savefig(run.plot("peer", target, suffix), dpi=300)
print(time.process_time() - start)
"""


def _seconds(code, folder):
    return float(subprocess.run([sys.executable, "-c", code, folder], check=True, capture_output=True).stdout)


def rows():
    table = replace(node_table(patients=28, nodes=9, width=107), synthetic=True)
    for preset, target in (("quick", "0.5 s"), ("paper", "none")):
        with tempfile.TemporaryDirectory() as folder:
            lnfs.benchmark(table, folder, selectors=preset, repeats=5, generations=1, jobs=1)
            ours, peer = map(
                min, zip(*((_seconds(_OURS, folder), _seconds(_PEER, folder)) for _ in range(3)), strict=True)
            )
        work = f"plots and report of the {preset} preset, three targets, after imports"
        yield work, f"{ours:.2f} s", f"bare box plots by pyplot {peer:.2f} s", f"{peer / ours:.1f}×", target


if __name__ == "__main__":
    for row in rows():
        print(" | ".join(row), flush=True)
