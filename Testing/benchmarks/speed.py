"""Print the speed table: ``python Testing/benchmarks/speed.py [PART ...]``. Each peer is timed in the same run."""

import sys
from importlib import import_module

PARTS = ("selection", "whole_runs", "node_extraction", "scan_extraction", "cohort_extraction", "table_reading")
PARTS += ("report_writing", "panel", "reading_room")  # the last two need Slicer

if __name__ == "__main__":
    print("| Work; peer | Ours | Peer | Ratio | Target |\n|---|---|---|---|---|")
    for part in sys.argv[1:] or PARTS:
        for row in import_module(part).rows():
            print("|", " | ".join(row), "|", flush=True)
