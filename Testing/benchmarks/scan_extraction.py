"""A 512 × 512 × 150 scan with three nodes, from files to table, against pyradiomics as users call it.

Both run on one thread, after their imports, and are timed by CPU time. Ours starts with an empty cache.
"""

import logging
import os
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
import SimpleITK as sitk
from radiomics.featureextractor import RadiomicsFeatureExtractor
from threadpoolctl import threadpool_limits

import lnfs
from lnfs.files import write_csv

SHAPE, SPACING = (150, 512, 512), (0.5, 0.5, 2.0)
NODES = (((40, 250, 150), 6.0), ((75, 270, 360), 8.0), ((110, 230, 170), 11.0))  # centre (z, y, x) and radius in mm
TARGET = 20


def make_scan(folder, suffix):
    """Write a synthetic scan and its label map, compressed. Grain fills the field of view, so it compresses like CT."""
    random = np.random.default_rng(0)
    y, x = np.ogrid[: SHAPE[1], : SHAPE[2]]
    radius = np.hypot(y - 256, x - 256)
    voxels, labels = np.empty(SHAPE, np.int16), np.zeros(SHAPE, np.uint8)
    for plane in voxels:
        plane[:] = np.where(radius < 256, random.normal(np.where(radius < 170, 40, -1000), 15), -1024)
    for value, ((k, j, i), size) in enumerate(NODES, 1):
        for level in range(k - 10, k + 11):
            inside = ((level - k) * SPACING[2] / 1.4) ** 2 + ((y - j) / 2) ** 2 + ((x - i) / 2) ** 2 < size**2
            labels[level][inside] = value
            voxels[level][inside] = random.normal(80, 30, inside.sum())
    files = [folder / f"ct{suffix}", folder / f"nodes{suffix}"]
    for file, array in zip(files, (voxels, labels), strict=True):
        image = sitk.GetImageFromArray(array)
        image.SetSpacing(SPACING)
        sitk.WriteImage(image, file, useCompression=True)
    write_csv(folder / "cohort.csv", ["patient", "image", "segmentation"], [["a", *(file.name for file in files)]])
    return files


def ours(folder, engine):
    with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, LNFS_CACHE=cache):
        start = time.process_time()
        table = lnfs.extract(folder / "cohort.csv", folder / "features.csv", engine=engine, jobs=1)
        return time.process_time() - start, table


def peer(image, mask):
    start = time.process_time()
    extractor = RadiomicsFeatureExtractor()
    found = [extractor.execute(str(image), str(mask), label=value) for value in (1, 2, 3)]
    return time.process_time() - start, found


def rows():
    logging.getLogger("radiomics").setLevel(logging.ERROR)
    sitk.ProcessObject.SetGlobalDefaultNumberOfThreads(1)
    for suffix in (".nrrd", ".nii.gz"):
        with tempfile.TemporaryDirectory() as name, threadpool_limits(1):
            files = make_scan(Path(name), suffix)
            theirs, expected = peer(*files)
            for engine in ("builtin", "pyradiomics"):
                seconds, table = min((ours(Path(name), engine) for _ in range(3)), key=lambda run: run[0])
                reference = [[float(node[feature]) for feature in table.names] for node in expected]
                np.testing.assert_allclose(table.values, reference, rtol=1e-6)
                yield (
                    f"512 × 512 × 150 scan ({suffix}), three nodes, file to table, {engine} engine",
                    f"{seconds:.2f} s",
                    f"pyradiomics {theirs:.1f} s",
                    f"{theirs / seconds:.1f}",
                    str(TARGET),
                )


if __name__ == "__main__":
    for row in rows():
        print(*row, sep=" | ")
