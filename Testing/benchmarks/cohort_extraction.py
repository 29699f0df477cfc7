"""Memory over 1,000 scans, and the time for 84 full-size scans that are all in the cache.

The scans are empty but for their node and are written as sparse files, which need no disk space on Linux and macOS.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import SimpleITK as sitk

from lnfs.files import write_csv

# Peak memory in MB with the libraries loaded, after 10 scans and at the end. VmHWM is not inherited, unlike ru_maxrss.
MEMORY = """
import re, sys, lnfs, lnfs.extraction.worker, lnfs.radiomics.builtin.engine
def peak(stage="Extracting features", done=10, total=0):
    if (stage, done) == ("Extracting features", 10):
        print(int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024)
peak()
lnfs.extract(sys.argv[1], engine="builtin", jobs=1, progress=peak)
peak()
"""


def make_cohort(folder, scans, slices):
    mask = np.zeros((slices, 512, 512), np.uint8)
    mask[8:14, 250:262, 250:264] = 1
    sitk.WriteImage(sitk.GetImageFromArray(mask)[240:270, 240:270, :20], folder / "mask.nrrd")
    header = f"NRRD0004\ntype: short\ndimension: 3\nsizes: 512 512 {slices}\nendian: little\nencoding: raw\n\n".encode()
    for number in range(scans):
        with (folder / f"{number}.nrrd").open("wb") as file:
            file.write(header)
            file.truncate(len(header) + 2 * mask.size)
            file.seek(len(header) + 2 * 512 * (10 * 512 + 250))
            file.write(np.random.default_rng(number).integers(0, 200, 12 * 512, "<i2").tobytes())
    rows = [[number, f"{number}.nrrd", "mask.nrrd"] for number in range(scans)]
    write_csv(folder / "cohort.csv", ["patient", "image", "segmentation"], rows)
    return 2 * mask.size / 2**20


def python(folder, *arguments):
    """What a new process prints, and its CPU time."""
    start, environment = sum(os.times()[2:4]), os.environ | {"LNFS_CACHE": str(folder / "cache")}
    done = subprocess.run([sys.executable, "-P", *arguments], env=environment, capture_output=True, check=True)
    return done.stdout, sum(os.times()[2:4]) - start


def rows():
    with tempfile.TemporaryDirectory() as name:
        size = make_cohort(folder := Path(name), 1000, 32)
        loaded, early, last = map(float, python(folder, "-c", MEMORY, folder / "cohort.csv")[0].split())
        yield (
            "peak memory above the loaded libraries, 1,000 scans in one process",
            f"{last - loaded:.0f} MB ({early - loaded:.0f} MB after 10 scans)",
            f"one scan {size:.0f} MB",
            f"{(last - loaded) / size:.1f}",
            "near 1",
        )
    with tempfile.TemporaryDirectory() as name:
        make_cohort(folder := Path(name), 84, 150)
        time.sleep(2)  # a file that has just been written is hashed on every run
        command = ["-m", "lnfs", "extract", folder / "cohort.csv", "--out", folder / "features.csv", "--jobs", "1"]
        first, second = (python(folder, *command)[1] for _ in range(2))
        yield (
            "lnfs extract on 84 cached 512 × 512 × 150 scans, start-up included",
            f"{second:.2f} s",
            f"first run {first:.1f} s",
            f"{first / second:.0f}",
            "",
        )


if __name__ == "__main__":
    for row in rows():
        print(*row, sep=" | ")
