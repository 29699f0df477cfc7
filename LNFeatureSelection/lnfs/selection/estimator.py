"""Every selector as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import ClassifierTags, Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from lnfs.selection.arrays import Flags
from lnfs.selection.names import parse_selector
from lnfs.selection.phase import Tuning
from lnfs.selection.training import TrainingSet


class Selector(SelectorMixin, BaseEstimator):
    """A selector of Bardosi et al. 2022 (doi:10.3390/cancers14030477), or another that `lnfs` names, for two classes.

    It imputes and z-scores for its own use; `transform` returns the chosen columns as they came.

    Parameters
    ----------
    name : str
        Such as ``"SDA50GA10_HAFF"``.
    random_state : int, RandomState or None
    sda_ridge : float
        The weight of the squared norm in sparse discriminant analysis.
    population, generations : int
        The extent of the genetic search.

    Attributes
    ----------
    support_ : ndarray of shape (n_features,)
        True for the selected features.
    """

    def __init__(
        self,
        name: str = "SDA50GA10_HAFF",
        *,
        random_state: Any = None,
        sda_ridge: float = Tuning.sda_ridge,
        population: int = Tuning.population,
        generations: int = Tuning.generations,
    ) -> None:
        self.name = name
        self.random_state = random_state
        self.sda_ridge = sda_ridge
        self.population = population
        self.generations = generations

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Select among the columns of ``X`` (n_samples, n_features) for the classes ``y`` (n_samples,).

        ``groups`` (n_samples,) names each row's patient, for selectors that resample. Without it, each row is one.
        """
        chain = parse_selector(self.name)
        tuning = Tuning(self.sda_ridge, self.population, self.generations)
        values, labels = validate_data(self, X, y, dtype=np.float64, ensure_all_finite="allow-nan")
        classes = np.unique(labels)
        if len(classes) != 2:
            raise ValueError(f"Only binary classification is supported; y has {len(classes)} class(es).")
        patients = np.arange(len(labels)) if groups is None else np.unique(np.asarray(groups), return_inverse=True)[1]
        if patients.shape != labels.shape:
            raise ValueError(f"groups has shape {patients.shape}, but y has shape {labels.shape}.")
        fixed = isinstance(self.random_state, int)
        seed = self.random_state if fixed else check_random_state(self.random_state).randint(2**31 - 1)

        selected = chain.select(TrainingSet.prepare(values, labels == classes[1], patients), [seed], tuning)
        self.support_ = np.zeros(values.shape[1], bool)
        self.support_[selected.scaling.columns] = True
        return self

    def _get_support_mask(self) -> Flags:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = True
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags


def make_selector(name: str, random_state: Any = None, **tuning: Any) -> Selector:
    """The scikit-learn selector called ``name``; ``tuning`` takes the other parameters of `Selector`."""
    return Selector(parse_selector(name).name, random_state=random_state, **tuning)
