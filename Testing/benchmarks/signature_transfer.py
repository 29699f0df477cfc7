"""Models fitted to half of the lung-nodule patients, saved, and applied to the images of the other half.

Usage: python signature_transfer.py [SELECTOR ...]
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score

import lnfs
from lnfs.cohort.read import read_cohort

COHORT = Path(__file__).resolve().parents[3] / "shared" / "data" / "lung-nodules" / "cohort.csv"
SELECTORS = ("SDA50GA10_HAFF", "SDA10", "STABLE10")
SPLITS = 10


def halves(cohort, seed):
    patients = sorted({entry.patient for entry in cohort.entries})
    first = set(np.random.default_rng(seed).permutation(patients)[: len(patients) // 2])
    return [
        replace(cohort, entries=tuple(entry for entry in cohort.entries if (entry.patient in first) == side))
        for side in (True, False)
    ]


def volume_and_class(table):
    return np.log(table.values[:, [table.names.index("original_shape_MeshVolume")]]), np.equal(
        table.classes, "malignant"
    )


def transfer(selector, train, test, path):
    """The model's BACC, that of log volume alone, and the calibration slope, all worked out by scikit-learn."""
    table = lnfs.load_table(train)
    lnfs.fit(table, selector, path, overwrite=True, jobs=1)
    found = lnfs.predict(path, test)
    volume, y = volume_and_class(found.table)
    by_volume = LinearDiscriminantAnalysis(priors=[0.5, 0.5]).fit(*volume_and_class(table)).predict(volume)
    probability = found.probability.clip(1e-15, 1 - 1e-15)
    slope = LogisticRegression(C=np.inf).fit(np.log(probability / (1 - probability))[:, None], y).coef_.item()
    return balanced_accuracy_score(y, found.predicted), balanced_accuracy_score(y, by_volume), slope


def rows(selectors=SELECTORS):
    cohort = read_cohort(COHORT)
    with tempfile.TemporaryDirectory() as folder:
        for selector in selectors:
            splits = [transfer(selector, *halves(cohort, seed), Path(folder, "model.json")) for seed in range(SPLITS)]
            bacc, volume, slope = np.transpose(splits)
            yield (
                f"{selector} on the other half of the patients, BACC over {SPLITS} splits",
                f"{bacc.mean():.3f} ({bacc.min():.3f} to {bacc.max():.3f})",
                f"volume alone {volume.mean():.3f}",
                f"{bacc.mean() - volume.mean():+.3f}",
                "at least 0.84 and volume alone",
            )
            spread = f"{slope.mean():.2f} ({slope.min():.2f} to {slope.max():.2f})"
            yield f"{selector}, calibration slope", spread, "", "", "0.7 to 1.3"


if __name__ == "__main__":
    for row in rows(sys.argv[1:] or SELECTORS):
        print(" | ".join(row))
