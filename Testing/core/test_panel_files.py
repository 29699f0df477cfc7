"""The parts of the module's logic that need no Slicer: options, folders, exports and saved predictions."""

import argparse
import json
import shutil
from pathlib import Path

import pytest

import lnfs
from LNFeatureSelectionLib import outputs
from LNFeatureSelectionLib.arguments import command_line
from LNFeatureSelectionLib.predictions import SavedPredictions, probability
from lnfs.cli.benchmark import add_arguments
from lnfs.errors import InputError

SAMPLES = Path(__file__).resolve().parents[1] / "samples"


def test_keywords_become_the_options_of_the_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = {"out": "../run", "class_column": "--odd", "range": (-150, 300), "target": ["a", "b"], "seed": 0}
    options |= {"resample": (1, 1, 2.5), "wavelet": True, "normalize": False, "by": None}
    parser = argparse.ArgumentParser()
    add_arguments(parser)
    args = parser.parse_args(command_line("benchmark", "-table.csv", options=options)[1:])
    assert (args.input, args.out) == (str(tmp_path / "-table.csv"), tmp_path.parent / "run")
    assert (args.class_column, args.range, args.target, args.seed) == ("--odd", [-150, 300], ["a", "b"], 0)
    assert (args.resample, args.wavelet, args.normalize, "by" in args) == ((1, 1, 2.5), True, None, False)


def test_runs_in_the_same_second_get_folders_of_their_own(tmp_path):
    assert len({outputs.new_folder(tmp_path / "new", "run") for _ in range(5)}) == 5


def test_only_an_unused_folder_is_removed(tmp_path):
    for name in ("unused/.lock", "used/run.json"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).touch()
        outputs.remove_if_unused((tmp_path / name).parent)
    assert [path.name for path in tmp_path.iterdir()] == ["used"]


def test_the_source_of_a_run_is_found_while_it_exists(tmp_path):
    assert outputs.noted_source(SAMPLES / "run-source-1") is None
    table = tmp_path / "größe.csv"
    outputs.note_source(tmp_path, table)
    assert outputs.noted_source(tmp_path) is None
    table.touch()
    assert outputs.noted_source(tmp_path) == table


@pytest.mark.parametrize(
    ("destination", "name", "message"),
    [
        ("run/summary.csv", "features.csv", "the run's own folder"),
        ("copy.csv", "../secret.csv", "has no file"),
        ("all.zip", None, "roc.csv: missing"),
    ],
)
def test_an_export_that_would_do_harm_or_be_incomplete_is_refused(tmp_path, destination, name, message):
    run = lnfs.open_run(shutil.copytree(SAMPLES / "run-1", tmp_path / "run"))
    (run.folder / "roc.csv").unlink()
    with pytest.raises(InputError, match=message):
        outputs.export(run, tmp_path / destination, name)


def test_contributions_add_up_to_the_score_and_the_strongest_comes_first():
    saved = SavedPredictions.read(SAMPLES / "model-1" / "predictions.csv", None)
    offset = json.loads((SAMPLES / "model-1" / "model.json").read_bytes())["offset"]
    values = [value for _, value in saved.contributions(1)]
    assert sum(values) + offset == pytest.approx(float(saved.rows[1]["score"]))
    assert abs(values[0]) == max(map(abs, values))


def test_a_caption_says_whose_probability_it_gives():
    node = {"patient": "p", "scan": "s", "probability": "0.7", "out_of_range": "0"}
    rows = [
        node | {"segment_id": "a", "predicted": "0", "predicted_class": "benign"},
        node | {"segment_id": "b", "predicted": "1", "predicted_class": "ecs", "out_of_range": "1"},
    ]
    captions = SavedPredictions(Path(), None, "", rows).captions("ecs")
    assert captions == {("p", "s", "a"): "benign (ecs: 0.70)", ("p", "s", "b"): "ecs (0.70, out of range)"}


def test_a_probability_is_never_shown_as_a_certainty():
    assert [probability({"probability": text}) for text in ("1e-9", "0.456", "0.9999")] == ["<0.01", "0.46", ">0.99"]
