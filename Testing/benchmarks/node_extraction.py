"""CPU time for one node on one thread: the built-in engine against pyradiomics and flash-radiomics.

All three get the same crop in memory. The peers write no diagnostics, and flash-radiomics no HDF5 file.
"""

import logging
import sys
import time
import warnings
from importlib import import_module
from pathlib import Path

import numpy as np
import SimpleITK as sitk
from threadpoolctl import threadpool_limits

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from lnfs.radiomics.measure import Scan
from lnfs.radiomics.settings import ExtractionSettings
from support.engine import as_image, ball, textured

LUNG_NODULES = Path(__file__).resolve().parents[3] / "shared" / "data" / "lung-nodules"
SPACING = (0.6, 0.6, 2.0)
SIGMAS = [1.0, 2.0, 3.0]
TARGETS = {"pyradiomics": 3, "flash-radiomics": 2}


def _synthetic(length_mm):
    radii = np.array([1, 0.8, 0.65]) * length_mm / 2 / SPACING[::-1]
    shape = tuple(int(2 * radius) + 11 for radius in radii)
    return as_image(textured(shape), SPACING), as_image(ball(shape, np.array(shape) / 2, radii), SPACING)


def _workloads():
    for length in (10, 25, 60):
        yield f"synthetic {length} mm node", [_synthetic(length)]
    if files := sorted((LUNG_NODULES / "images").glob("*.nii.gz")):
        cases = [(sitk.ReadImage(file), sitk.ReadImage(LUNG_NODULES / "masks" / file.name)) for file in files]
        cases = sorted((case for case in cases if min(case[0].GetSize()) > 5), key=lambda case: _voxels([case]))
        yield "10 lung nodules of all sizes", cases[len(cases) // 20 :: len(cases) // 10][:10]
        yield "largest lung nodule", cases[-1:]


def _voxels(cases):
    return sum(np.count_nonzero(sitk.GetArrayViewFromImage(mask)) for _, mask in cases) // len(cases)


def _contenders(filtered):
    settings = ExtractionSettings(engine="builtin", log_sigmas=SIGMAS * filtered, wavelet=filtered)
    found = {"ours": lambda image, mask: Scan(image, settings).measure(mask).features}
    params = {
        "imageType": {"Original": {}} | ({"LoG": {"sigma": SIGMAS}, "Wavelet": {}} if filtered else {}),
        "featureClass": {name: [] for name in ("shape", "firstorder", "glcm", "gldm", "glrlm", "glszm", "ngtdm")},
        "setting": {"additionalInfo": False},
    }
    found["pyradiomics"] = import_module("radiomics.featureextractor").RadiomicsFeatureExtractor(params).execute
    try:
        flash = import_module("flash_radiomics").RadiomicsFeatureExtractor(params, backend="cpu", num_threads=1)
    except ImportError:
        return found
    return found | {"flash-radiomics": lambda *case: flash.extract_from_preprocessed(flash.preprocess_case(*case))}


def _seconds(contenders, cases, rounds):
    """The best of some rounds, taken in turn so that a busy machine slows all alike."""
    best = dict.fromkeys(contenders, np.inf)
    for _ in range(rounds):
        for name, extract in contenders.items():
            start = time.process_time()
            for case in cases:
                extract(*case)
            best[name] = min(best[name], (time.process_time() - start) / len(cases))
    return best


def rows():
    threads = sitk.ProcessObject.GetGlobalDefaultNumberOfThreads()
    sitk.ProcessObject.SetGlobalDefaultNumberOfThreads(1)
    logging.disable(logging.CRITICAL)
    try:
        for filtered in (False, True):
            contenders = _contenders(filtered)
            for name, cases in _workloads():
                with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
                    seconds = _seconds(contenders, cases, rounds=2 if filtered else 5)
                work = f"{name}, {_voxels(cases):,} voxels{', with 3 LoG and 8 wavelet images' * filtered}"
                ours = f"{seconds['ours'] * 1e3:.1f} ms"
                for peer, target in TARGETS.items():
                    if peer in seconds:
                        ratio = f"{seconds[peer] / seconds['ours']:.1f}×"
                        yield work, ours, f"{peer} {seconds[peer] * 1e3:.1f} ms", ratio, f"{target}×"
                    else:
                        yield work, ours, f"{peer} is not installed", "not measured", f"{target}×"
    finally:
        logging.disable(logging.NOTSET)
        sitk.ProcessObject.SetGlobalDefaultNumberOfThreads(threads)


if __name__ == "__main__":
    for row in rows():
        print(" | ".join(row), flush=True)
