"""The paper's selectors as they are usually built, from scikit-learn and sklearn-genetic-opt."""

import random
import warnings

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import RFE, RFECV
from sklearn.linear_model import lars_path_gram
from sklearn.model_selection import StratifiedGroupKFold

warnings.filterwarnings("ignore", module="sklearn")


def lda():
    return LinearDiscriminantAnalysis(priors=[0.5, 0.5])


def rfe(z, y, size):
    return RFE(lda(), n_features_to_select=min(size, z.shape[1])).fit(z, y).get_support(indices=True)


def rfecv(z, y, groups):
    search = RFECV(lda(), cv=StratifiedGroupKFold(5), scoring="balanced_accuracy")
    return search.fit(z, y, groups=groups).get_support(indices=True)


def sda(values, y, size, steps=500):
    """The elastic net by LARS on the Gram matrix: the features, and the fewest steps that find them."""
    z = (values - values.mean(axis=0)) / values.std(axis=0)
    gram = z.T @ z + 0.05 * len(z) * np.eye(z.shape[1])
    path = lars_path_gram((y - y.mean()) / y.std() @ z, gram, n_samples=len(z), method="lasso", max_iter=steps)[2]
    between = np.abs(path[:, 1:] + path[:, :-1]) > 1e-14
    sizes = between.sum(axis=0)
    step = np.append(np.flatnonzero((sizes[:-1] == size) & (sizes[1:] > size)), len(sizes) - 1)[0]
    return np.flatnonzero(between[:, step]), int(step) + 2


def genetic(z, y, size, seed=0):
    """Its default algorithm breeds 200 candidates a generation, so 25 generations make 5,100."""
    from sklearn_genetic import GAFeatureSelectionCV

    if z.shape[1] <= size:
        return np.arange(z.shape[1])
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
    rows = np.arange(len(y))
    search = GAFeatureSelectionCV(
        lda(), [(rows, rows)], "balanced_accuracy", 100, generations=25, max_features=size, verbose=False
    ).fit(z, y)
    assert len(search.cv_results_["features"]) == 5100
    return np.flatnonzero(search.support_)


def haff(z, y):
    kept, correlation = list(range(z.shape[1])), np.corrcoef(z.T)
    while True:
        weights, r = lda().fit(z[:, kept], y).coef_[0], correlation[np.ix_(kept, kept)]
        cancelling = np.where(np.abs(r) > 0.95, r * np.outer(weights, weights), 0)
        if cancelling.min() >= 0:
            return np.array(kept)
        del kept[min(np.unravel_index(cancelling.argmin(), r.shape), key=lambda index: abs(weights[index]))]


def line_up(z, y, groups):
    """The 22 selections of one fold, by name."""
    rng = np.random.default_rng(0)
    clusters = fcluster(linkage(1 - np.abs(1 - pdist(z.T, "correlation")), "complete"), 1 - 0.303, "distance")
    yield "ALL", np.arange(z.shape[1])
    yield "HCFR0.303", [rng.choice(np.flatnonzero(clusters == cluster)) for cluster in set(clusters)]
    for size in (51, 10):
        yield f"RND{size}", rng.permutation(z.shape[1])[:size]
    for suffix, kept in (("", np.arange(z.shape[1])), ("_HAFF", haff(z, y))):
        part = z[:, kept]
        yield f"RFECV{suffix}", kept[rfecv(part, y, groups)]
        for size in (51, 10):
            yield f"RFE{size}{suffix}", kept[rfe(part, y, size)]
            yield f"SDA{size}{suffix}", kept[sda(part, y, size)[0]]
            yield f"GA{size}{suffix}", kept[genetic(part, y, size)]
        for name, first in (("SDA50", sda(part, y, 50)[0]), ("RFE50", rfe(part, y, 50))):
            yield f"{name}GA10{suffix}", kept[first][genetic(part[:, first], y, 10)]
