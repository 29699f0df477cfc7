"""Folds and targets."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from lnfs import InputError
from lnfs.selection.folds import assign_folds, patients_by_class
from lnfs.validation.targets import choose_targets


@given(st.lists(st.lists(st.booleans(), min_size=1, max_size=9), min_size=2, max_size=30), st.integers(0, 99))
def test_every_fold_has_both_classes_and_whole_patients(patients, seed):
    y = np.concatenate(patients)
    groups = np.repeat(np.arange(len(patients)), [len(nodes) for nodes in patients])
    folds = min(5, *patients_by_class(y, groups))
    assume(folds >= 2)
    assigned = assign_folds(y, groups, folds, np.random.default_rng(seed))
    assert all(len(set(assigned[groups == patient])) == 1 for patient in groups)
    assert set(assigned[y]) == set(assigned[~y]) == set(range(folds))


def test_folds_are_stratified_and_differ_between_repeats():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(100), 3)
    y = rng.random(300) < rng.random(100)[groups] / 2
    repeats = [assign_folds(y, groups, 5, rng) for _ in range(10)]
    assert all(np.ptp(np.bincount(assigned[side])) <= 3 for assigned in repeats for side in (y, ~y))
    assert len({tuple(assigned == assigned[0]) for assigned in repeats}) == 10


def test_the_three_classes_give_the_papers_targets():
    pathologic, ecs, healthy = choose_targets(["ecs", "pathologic", "non-pathologic"])
    assert (pathologic.name, pathologic.positive) == ("pathologic", ("ecs", "pathologic"))
    assert (ecs.name, ecs.negative) == ("ecs", ("non-pathologic", "pathologic"))
    assert (healthy.name, healthy.sides) == ("non-pathologic", pathologic.sides)
    (among,) = choose_targets(["ecs", "pathologic", "non-pathologic"], ["ECS-among-pathologic"])
    assert among.sides == (("pathologic",), ("ecs",))


@pytest.mark.parametrize(
    ("negative", "positive"),
    [("0", "1"), ("no", "yes"), ("benign", "malignant"), ("non-pathologic", "ecs"), ("pathologic", "ecs"),
     ("reactive", "lymphoma"), ("no relapse", "early relapse"), ("T12", "T34")],
)  # fmt: skip
def test_two_classes_give_one_target_named_after_the_positive(negative, positive):
    assert [target.name for target in choose_targets([positive, negative])] == [positive]
    assert choose_targets([positive, negative], [negative])[0].positive == (negative,)


def test_more_classes_give_each_against_the_rest():
    assert [target.positive for target in choose_targets("cab")] == [("a",), ("b",), ("c",)]


@pytest.mark.parametrize(
    ("classes", "wanted", "message"),
    [(["a"], [], "two classes"), (["a", "b"], ["c"], "allow: a, b"), (list(map(str, range(30))), [], "limit of 20")],
)
def test_impossible_targets_are_refused(classes, wanted, message):
    with pytest.raises(InputError, match=message):
        choose_targets(classes, wanted)
