import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import SelectKBest

import lnfs
from lnfs.cli import main
from lnfs.tables.write import write_feature_table
from support.cohorts import node_table
from support.signatures import extracted, new_nodes, quick_fit, training, with_value
from support.tables import refusal


def test_the_classifier_is_the_lda_of_all_labelled_nodes_on_the_selection():
    table, new = training(), new_nodes()
    model = quick_fit(replace(table, classes=("",) * 8 + table.classes[8:]))
    columns = [table.names.index(name) for name in model.names]
    lda = LinearDiscriminantAnalysis(priors=[0.5, 0.5]).fit(table.values[8:, columns], table.classes[8:])
    expected = lda.decision_function(new.values[:, columns])
    scores = model.predict(new).score
    assert scores == pytest.approx(expected * (scores @ expected) / (expected @ expected), rel=1e-3, abs=1e-4)
    assert np.array_equal(scores > 0, expected > 0)
    assert model.training.nodes == len(table) - 8
    assert "8 (no class)" in model.describe()


def test_a_runs_features_give_that_runs_held_out_figures(tmp_path):
    run = lnfs.benchmark(node_table(), tmp_path / "run", selectors="SDA6GA3_HAFF", repeats=2, seed=7, jobs=1)
    for target in run.targets:
        out = tmp_path / f"{target}.json"
        command = f"--selector sda6ga3_haff --target {target} --repeats 2 --seed 7 --jobs 1".split()
        assert main(["fit", str(run.folder / "features.csv"), "--out", str(out), *command]) == 0
        held, (row,) = lnfs.load_model(out).held_out, run.summary(target)
        assert held.bacc == (row["bacc_heldout"], row["bacc_low"], row["bacc_high"])
        assert (held.auc, held.sensitivity, held.stability) == (row["auc"], row["sensitivity"], row["stability"])


def test_the_healthy_target_is_the_mirror_image_of_the_diseased_one():
    new = node_table(seed=1)
    ill, well = (quick_fit(node_table(), "STABLE3", target=t).predict(new) for t in (None, "non-pathologic"))
    assert ill.model.target.name == "pathologic"
    assert np.array_equal(ill.predicted, ~well.predicted)
    assert ill.probability == pytest.approx(1 - well.probability)
    assert [row["predicted_class"] for row in ill.rows()] == [row["predicted_class"] for row in well.rows()]
    assert ill.validation.sensitivity == well.validation.specificity


def test_the_model_depends_on_neither_row_order_nor_workers():
    table = training()
    shuffled = table.take(np.random.default_rng(0).permutation(len(table)))
    assert quick_fit(table, "GA3") == quick_fit(shuffled, "GA3", jobs=2)


def test_the_file_holds_no_identifier_path_or_value_of_a_node(tmp_path):
    table = with_value(training(patients=21), 0, "original_glcm_F1", np.nan)  # the median is then one node's value
    write_feature_table(replace(table, synthetic=True), tmp_path / "secret.csv")
    model = quick_fit(tmp_path / "secret.csv", "STABLE4", out=tmp_path / "model.json")
    text = (tmp_path / "model.json").read_text()
    assert not re.search(r"P0\d\d|node \d|staging|secret", text)
    assert len(text) < 6000
    assert model.synthetic
    assert "synthetic nodes" in model.describe()
    assert "original_glcm_F1" in model.names
    for feature in model.features:
        stored = [feature.fill, feature.range_low, feature.range_high]
        stored += [feature.center + feature.scale * z for z in (feature.clip_low, feature.clip_high) if z]
        assert not np.isclose(table.values[:, [table.names.index(feature.name)]], stored, rtol=1e-9, atol=0).any()


def test_without_signal_the_model_says_so_and_its_probabilities_stay_near_the_prevalence():
    model = quick_fit(training(strength=0, width=60), "SDA10")
    found = model.predict(new_nodes(strength=0, width=60))
    assert model.held_out.bacc_apparent > 0.7
    assert np.abs(found.probability - 0.5).max() < 0.2
    assert np.array_equal(found.predicted, found.probability > found.threshold)
    assert "not shown to beat chance" in found.describe()


def test_two_patients_give_a_model_whose_calibration_is_said_to_be_unchecked():
    model = quick_fit(training(patients=2, nodes=12))
    assert model.calibration.check is None
    assert "not checked" in model.describe()
    assert "2 folds" in model.describe()


def test_a_scikit_learn_selector_can_be_frozen():
    assert set(quick_fit(selector=SelectKBest(k=3)).names) == set(training().names[:3])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"selector": "quick"}, "one selector"),
        ({"selector": "SDA"}, "Unknown selector"),
        ({"target": "ecs"}, "no target 'ecs'"),
        ({"table": training(classes=("x", "yy", "zzz"))}, "--target: x, yy, zzz"),
        ({"table": training(patients=1)}, "at least 2 patients"),
        ({"extraction": lnfs.ExtractionSettings(bin_width=10)}, "bin width: 25 against 10"),
    ],
)
def test_what_cannot_be_fitted_is_refused_with_its_cause(options, words):
    assert words in refusal(quick_fit, **options)


def test_no_file_is_overwritten_unasked_and_an_input_never(tmp_path, capsys):
    table, out = tmp_path / "features.csv", tmp_path / "model.json"
    write_feature_table(extracted(training()), table)
    (tmp_path / "run.json").write_text("{}")
    command = ["fit", str(table), "--repeats", "1", "--selector"]
    assert main([*command, "SDA2", "--out", str(out)]) == 0
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main([*command, "SDA3", "--out", str(out)]) == 2
    assert "--overwrite" in capsys.readouterr().err
    assert "exists" in refusal(quick_fit().save, out)
    for name in ("features.csv", "features.info.json", "run.json", "."):
        assert main([*command, "SDA3", "--out", str(tmp_path / name), "--overwrite"]) == 2
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert main([*command, "SDA3", "--out", str(out), "--overwrite"]) == 0
    assert lnfs.load_model(out).selector == "SDA3"
