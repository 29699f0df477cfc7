"""The reading room in the real application: switching scans, against Slicer's own loading, and the time to answer."""

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from lnfs.cohort.classes import NODE_CLASSES
from lnfs.cohort.study import Study
from lnfs.cohort.study_import import NewScan, add_scans, scans_in
from lnfs.cohort.tags import NodeTag
from lnfs.demo.cohort import make_demo
from lnfs.imaging.grid import Grid
from lnfs.imaging.segments import Segment
from support.engine import as_image, ball
from support.slicer_app import Slicer

CT, CROP = (200, 512, 512), (12, 40, 40)


def _image(shape, seed):
    return as_image(np.random.default_rng(seed).integers(0, 100, shape, np.int16), spacing=(0.5, 0.5, 1.5))


def _nodes(seed, image):
    """Three nodes spread over the image: 15 mm across in a CT, smaller in a crop."""
    size = np.array(image.GetSize())
    radii = np.minimum((7, 15, 15), size[::-1] / 7)
    inside = ball((2 * radii + 1).astype(int), radii, radii)
    masks = [Grid.of(image).crop(inside, (size * share).astype(int)) for share in (0.1, 0.35, 0.6)]
    tags = [NodeTag(NODE_CLASSES[(seed + index) % 3]) for index in range(3)]
    return [Segment(f"s{at}", f"Node {at + 1}", at + 1, tag=tags[at], mask=masks[at]) for at in range(3)]


def _large_study(folder):
    """2,001 nodes in 667 scans. Those that get opened are CTs of full size."""
    scans = [
        NewScan(f"p{seed // 3}", f"scan {seed}", partial(_image, CT if seed < 3 else CROP, seed), partial(_nodes, seed))
        for seed in range(667)
    ]
    add_scans(Study.create(folder), scans)
    return folder


def rows():
    """Yield (work, ours, peer, ratio, target)."""
    with tempfile.TemporaryDirectory() as name:
        top = Path(name)
        add_scans(Study.create(top / "demo"), scans_in(make_demo(top / "scans", patients=1)))
        large = _large_study(top / "large")
        with Slicer(top / "home") as app:
            timing = app.steps("reading_timing")
            for work, folder in (("512 × 512 × 200, 2,001 nodes in the study", large), ("the demo's", top / "demo")):
                ours, peer = timing.switching(folder, 3)
                peer_text = f"{peer:.2f} s (loadVolume, loadSegmentation)"
                yield f"Switch scans, {work}, CPU time", f"{ours:.2f} s", peer_text, f"{ours / peer:.2f}", "at most 1.3"
            for state, running in (("2,001 nodes", False), ("2,001 nodes, during a run", True)):
                for action, seconds in timing.answering(large, 8, running).items():
                    wall, cpu = (f"{1000 * usual:.0f} ms, at worst {1000 * worst:.0f}" for usual, worst in seconds)
                    ours = f"{wall} (CPU {cpu})"
                    yield f"Answer to {action}, {state}", ours, "", "", "at most 100 ms"


if __name__ == "__main__":
    for row in rows():
        print(*row, sep=" | ")
