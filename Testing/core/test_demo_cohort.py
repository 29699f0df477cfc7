from collections import Counter

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GroupKFold, cross_val_score

import lnfs
from lnfs.demo.cohort import make_demo
from lnfs.errors import InputError


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return lnfs.extract(make_demo(tmp_path_factory.mktemp("demo")), engine="builtin", jobs=1)


def test_the_cohort_is_shaped_like_the_papers(table):
    assert Counter(table.classes) == {"non-pathologic": 70, "pathologic": 130, "ecs": 52}
    assert list(Counter(table.patients).values()) == [9] * 28
    assert Counter(table.scans) == dict.fromkeys(("staging", "planning", "restaging"), 84)
    assert (table.synthetic, table.excluded, table.notes) == (True, (), ())


@pytest.mark.parametrize("positive", [("pathologic", "ecs"), ("ecs",)])
def test_held_out_scores_are_neither_chance_nor_perfect(table, positive):
    model = LinearDiscriminantAnalysis("lsqr", "auto", priors=[0.5, 0.5])
    scores = cross_val_score(
        model,
        table.values / table.values.std(axis=0),
        np.isin(table.classes, positive),
        groups=table.patients,
        cv=GroupKFold(5),
        scoring="balanced_accuracy",
    )
    assert 0.75 < scores.mean() < 0.92


def test_nodes_resemble_each_other_within_a_patient(table):
    sizes, classes = table.short_axis.copy(), np.array(table.classes)
    for name in set(table.classes):
        sizes[classes == name] -= sizes[classes == name].mean()
    assert sizes.reshape(28, 9).mean(axis=1).var() > 2 * sizes.var() / 9


def test_the_seed_alone_decides_the_scans(tmp_path):
    def made(name, **options):
        folder = make_demo(tmp_path / name, patients=1, **options).parent
        return [(folder / "synthetic-01" / file).read_bytes() for file in ("staging.nrrd", "staging.seg.nrrd")]

    first, unlabelled = made("é"), made("unlabelled", labelled=False)
    assert made("again") == first
    assert made("other", seed=1)[0] != first[0] == unlabelled[0]
    assert set(lnfs.extract(tmp_path / "unlabelled", engine="builtin", jobs=1).classes) == {""}


def test_another_cohort_is_not_overwritten(tmp_path):
    (tmp_path / "cohort.csv").write_text("mine")
    with pytest.raises(InputError, match="another cohort"):
        make_demo(tmp_path)
    assert (tmp_path / "cohort.csv").read_text() == "mine"
