import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import lnfs
from lnfs.cli import main
from lnfs.demo.cohort import make_demo
from lnfs.files import read_csv
from lnfs.tables.write import write_feature_table
from support.signatures import extracted, new_nodes, quick_fit, training, with_value
from support.tables import refusal


@pytest.fixture(scope="module")
def model():
    return quick_fit()


@pytest.fixture
def run(model, tmp_path):
    """Runs ``lnfs predict`` on a file in ``tmp_path``."""
    model.save(tmp_path / "model.json")

    def run(source, *options, out="predictions.csv"):
        paths = [str(tmp_path / name) for name in ("model.json", source, out)]
        return main(["predict", *paths[:2], "--out", paths[2], *options])

    return run


def frame(table, **columns):
    return pd.DataFrame(table.values, columns=table.names).assign(**columns)


def test_each_node_gets_a_row_in_input_order_whose_contributions_add_up(model, run, tmp_path):
    table = new_nodes().take(range(79, 0, -3))
    write_feature_table(replace(table, nodes=("=1+1", *table.nodes[1:])), tmp_path / "new.csv")
    assert run("new.csv") == 0
    rows = pd.read_csv(tmp_path / "predictions.csv")
    assert list(rows)[:5] == ["patient", "scan", "node", "probability", "predicted"]
    assert tuple(rows.patient) == table.patients
    assert tuple(rows.node) == ("'=1+1", *table.nodes[1:])
    assert np.allclose(rows.filter(like="contribution_").sum(axis=1) + model.offset, rows.score)
    assert rows.predicted.tolist() == (rows.probability > rows.threshold).astype(int).tolist()
    assert set(zip(rows.predicted, rows.predicted_class, strict=True)) == {(0, "benign"), (1, "malignant")}


def test_a_node_alone_in_a_bare_table_gets_the_same_prediction(model):
    table = new_nodes()
    alone = model.predict(frame(table).loc[[5], list(reversed(model.names))])
    assert alone.probability[0] == model.predict(table).probability[5]
    assert alone.validation is None
    assert "does not record its extraction settings" in alone.describe()


def test_the_prevalence_moves_the_odds_and_the_threshold_but_no_class(model):
    even, rare = (model.predict(new_nodes(), prevalence=share) for share in (0.5, 0.1))
    assert rare.probability / (1 - rare.probability) == pytest.approx(even.probability / (1 - even.probability) / 9)
    assert np.array_equal(rare.probability > rare.threshold, even.predicted)
    assert "prevalence of 10.0%" in rare.describe()
    for wrong in (0, 1, 20, float("nan"), "0.2"):
        assert "between 0 and 1" in refusal(model.predict, new_nodes(), prevalence=wrong)


def test_nodes_far_outside_the_training_range_are_flagged_and_training_nodes_never(model):
    assert not model.predict(training()).out_of_range.any()
    table = with_value(with_value(training(), 2, model.names[1], 1e308), 3, model.names[0], -1e6)
    found = model.predict(table)
    flagged = {at: row["out_of_range_features"] for at, row in enumerate(found.rows()) if row["out_of_range"]}
    assert flagged == {2: model.names[1], 3: model.names[0]}
    assert np.isfinite(found.probability).all()


def test_gaps_are_counted_and_a_node_with_nothing_but_gaps_is_listed(model, run, tmp_path, capsys):
    table = with_value(new_nodes(), 0, model.names[0], np.nan)
    for name in model.names:
        table = with_value(table, 1, name, np.nan)
    write_feature_table(table, tmp_path / "new.csv")
    assert run("new.csv") == 0
    assert [row["imputed"] for row in read_csv(tmp_path / "predictions.csv")] == ["1"] + ["0"] * 78
    assert [row["name"] for row in read_csv(tmp_path / "predictions.excluded.csv")] == ["node 1"]
    assert "P000, planning, node 1: none of the model's features" in capsys.readouterr().out


def test_absent_and_empty_features_are_refused_by_name(model):
    first, second = model.names[:2]
    message = refusal(model.predict, frame(new_nodes(), **{second: np.nan}).drop(columns=first))
    assert first in message
    assert second in message
    assert second in refusal(model.predict, with_value(new_nodes(), slice(None), second, np.nan))


def test_other_settings_are_refused_by_name_unless_they_only_add_columns(model):
    message = refusal(model.predict, extracted(new_nodes(), bin_width=10, spacing=(1, 1, 1)))
    assert "bin width: 10 against 25" in message
    assert "voxel size" in message
    assert len(model.predict(extracted(new_nodes(), log_sigmas=(2.0,), feature_set="paper"))) == 80


def test_a_pyradiomics_table_is_held_to_the_settings_in_its_diagnostics(model):
    def table(settings, images="{'Original': {}}"):
        general = f"{{'normalize': False, 'resampledPixelSpacing': None, 'distances': [1], 'label': 3, {settings}}}"
        columns = {"Settings": general, "EnabledImageTypes": images}
        columns = {f"diagnostics_Configuration_{name}": text for name, text in columns.items()}
        return frame(training(), patient=training().patients, outcome=training().classes, **columns)

    assert "does not record" not in model.predict(table("")).describe()
    assert "bin width: 10 against 25" in refusal(model.predict, table("'binWidth': 10"))
    assert "bin width: 5 against 25" in refusal(model.predict, table("", "{'Original': {'binWidth': 5}}"))
    assert "does not record" in model.predict(table("'binWi")).describe()
    assert quick_fit(table("'binWidth': 10")).extraction.bin_width == 10
    assert "bin width" in refusal(quick_fit, pd.concat([table("")[:40], table("'binWidth': 10")[40:]]))


def test_an_included_column_is_found_again_unasked_and_in_another_spelling():
    table = training()
    age = table.values[:, 1] + 3 * np.equal(table.classes, "malignant")
    model = quick_fit(frame(table, patient=table.patients, outcome=table.classes, **{"Age years": age}), include="Age*")
    assert "Age years" in model.names
    scores = [model.predict(frame(table, **{name: age})).score for name in ("Age years", "age.years")]
    assert np.array_equal(*scores)


def test_predictions_replace_earlier_ones_and_nothing_else(run, tmp_path):
    write_feature_table(new_nodes(), tmp_path / "new.csv")
    (tmp_path / "notes.csv").write_text("my notes")
    frame(new_nodes()).to_csv(tmp_path / "list.excluded.csv")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for out in ("new.csv", "new.excluded.csv", "model.json", "new.info.json"):
        assert run("new.csv", "--overwrite", out=out) == 2
    assert run("list.excluded.csv", "--overwrite", out="list.csv") == 2
    assert run("new.csv", out="notes.csv") == 2
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert [run("new.csv", out="model.csv") for _ in range(2)] == [0, 0]
    assert run("new.csv", "--overwrite", out="notes.csv") == 0


def test_swapped_arguments_are_pointed_out(capsys):
    assert main(["predict", "nodes.csv", "model.json", "--out", "predictions.csv"]) == 2
    assert "lnfs predict model.json nodes.csv" in capsys.readouterr().err


def test_predicting_from_a_table_loads_no_heavy_library(model, tmp_path):
    model.save(tmp_path / "model.json")
    write_feature_table(new_nodes(), tmp_path / "new.csv")
    code = (
        "import sys; from lnfs.cli import main\n"
        "assert main('predict model.json new.csv --out out.csv'.split()) == 0\n"
        "assert not {'sklearn', 'matplotlib', 'scipy', 'SimpleITK', 'joblib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True, capture_output=True)


@pytest.fixture(scope="module")
def scans(tmp_path_factory):
    """A small cohort, and a model fitted to it with a bin width of 10."""
    cohort = make_demo(tmp_path_factory.mktemp("scans"), patients=3)
    return cohort, quick_fit(cohort, "SDA6", extraction=lnfs.ExtractionSettings(bin_width=10, engine="builtin"))


def test_scans_are_measured_with_the_models_settings_alike_by_either_engine(scans):
    pytest.importorskip("radiomics")
    cohort, model = scans
    expected = model.predict(lnfs.extract(cohort, settings=model.extraction, engine="builtin"))
    for engine in ("builtin", "pyradiomics"):
        found = model.predict(cohort, engine=engine, jobs=1)
        assert found.table.extraction["engine"] == engine
        assert found.probability == pytest.approx(expected.probability, abs=1e-8)
        assert np.array_equal(found.predicted, expected.predicted)
        assert not found.validation.external
        assert all(row["segment_id"] for row in found.rows())


def test_a_scan_that_cannot_be_read_is_listed(scans):
    cohort, model = scans
    rows = pd.read_csv(cohort)
    cohort.with_name("broken.nrrd").write_text("no image")
    rows.loc[0, "image"] = "broken.nrrd"
    rows.to_csv(cohort.with_name("partly.csv"), index=False)
    found = model.predict(cohort.with_name("partly.csv"), engine="builtin", jobs=1)
    assert (len(found), len(found.excluded)) == (24, 3)
    assert "No prediction for 3 more" in found.describe()


def test_scans_need_stated_settings_exactly_if_the_model_has_none(scans, tmp_path, capsys):
    cohort, model = scans
    model.save(tmp_path / "known.json")
    replace(model, extraction=None).save(tmp_path / "unknown.json")

    def run(name, *options):
        out = ["--out", str(tmp_path / f"{name}.csv"), "--engine", "builtin"]
        return main(["predict", str(tmp_path / f"{name}.json"), str(cohort), *out, *options]), capsys.readouterr().err

    assert "bin width: 25 against 10" in run("known", "--bin-width", "25")[1]
    assert "--params" in run("unknown")[1]
    assert (run("known")[0], run("unknown", "--bin-width", "10")[0]) == (0, 0)
    assert read_csv(tmp_path / "known.csv") == read_csv(tmp_path / "unknown.csv")
