"""Synthetic feature tables with planted answers."""

import numpy as np

from lnfs.tables.feature_table import FeatureTable


def planted(rows=120, width=20, informative=3, strength=1.0, mixing=0.2, seed=0):
    """Correlated columns, of which the first few differ between two unequal classes."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(rows) < 0.4 * rows
    values = rng.normal(size=(rows, width)) @ (np.eye(width) + mixing * rng.normal(size=(width, width)) / width**0.5)
    values[:, :informative] += strength * y[:, None]
    return values * rng.uniform(0.1, 100, width) + rng.normal(size=width), y


def node_table(patients=14, nodes=4, width=12, strength=1.5, classes=("non-pathologic", "pathologic", "ecs"), seed=0):
    """Several nodes for each patient, with a volume and a short axis; the first features rise with the class."""
    rng = np.random.default_rng(seed)
    patient = np.repeat(np.arange(patients), nodes)
    level = rng.permutation(len(patient)) % len(classes)
    values = rng.normal(size=(len(patient), width)) + 0.5 * rng.normal(size=(patients, width))[patient]
    values[:, :3] += strength * level[:, None]
    values[:, 0] = 500 * np.exp(values[:, 0] / 2)
    return FeatureTable(
        patients=tuple(f"P{number:03}" for number in patient),
        scans=tuple(("staging", "planning")[row % 2] for row in range(len(patient))),
        nodes=tuple(f"node {row % nodes}" for row in range(len(patient))),
        classes=tuple(classes[index] for index in level),
        names=("original_shape_MeshVolume", *(f"original_glcm_F{number}" for number in range(1, width))),
        values=values,
        short_axis=np.cbrt(values[:, 0]),
    )
