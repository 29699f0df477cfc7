import json
import re
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lnfs
from lnfs.files import read_csv, read_json
from lnfs.signature.codec import checksum
from support.signatures import new_nodes, quick_fit, with_value
from support.tables import refusal

SAMPLE = Path(__file__).resolve().parents[2] / "samples" / "model-1"
TEXT = (SAMPLE / "model.json").read_text(encoding="utf-8")


def by_hand():
    """The manual's function, which needs nothing but the standard library."""
    page = (SAMPLE.parents[2] / "docs" / "signatures.md").read_text(encoding="utf-8")
    exec(re.search(r"by hand\s+```python(.*?)```", page, re.DOTALL)[1], names := {})
    return names["score_and_probability"]


def places(value, path=()):
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in items:
        yield (*path, key)
        yield from places(item, (*path, key))


def edited(place, *value):
    """The sample's content with ``value`` at ``place``, or with nothing there."""
    parent = content = json.loads(TEXT)
    for key in place[:-1]:
        parent = parent[key]
    if value:
        parent[place[-1]] = value[0]
    else:
        del parent[place[-1]]
    return content


def signed(content):
    own = {key: value for key, value in content.items() if key not in ("format", "format_version", "checksum")}
    return content | {"checksum": checksum(own)}


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "model.json"

    def load(content):
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return lnfs.load_model(path)

    return load


@pytest.mark.parametrize("selector", ["SDA4", "STABLE4"])
def test_a_saved_model_predicts_identically_and_its_score_can_be_worked_out_by_hand(tmp_path, selector):
    path = tmp_path / "model.json"
    model = quick_fit(selector=selector, out=path)
    table = with_value(with_value(new_nodes(), 0, model.names[0], np.nan), 1, model.names[1], 1e5)
    found = lnfs.predict(path, table)
    assert lnfs.load_model(path) == model
    assert list(found.rows()) == list(model.predict(table).rows())
    nodes = np.where(np.isnan(table.values), None, table.values).tolist()
    expected = [by_hand()(path, dict(zip(table.names, node, strict=True))) for node in nodes]
    assert np.column_stack([found.score, found.probability]) == pytest.approx(np.array(expected), rel=1e-11)


def test_the_stored_model_still_gives_the_stored_predictions():
    found = lnfs.predict(SAMPLE / "model.json", SAMPLE / "nodes.csv")
    stored = read_csv(SAMPLE / "predictions.csv")
    summary = read_json(SAMPLE / "predictions.summary.json", "lnfs predictions", 1)
    assert list(stored[0]) == list(next(found.rows()))
    assert found.probability == pytest.approx([float(row["probability"]) for row in stored], rel=1e-12)
    assert summary["model_checksum"] == json.loads(TEXT)["checksum"]
    assert summary["validation"]["bacc"]["value"] == pytest.approx(found.validation.bacc.value)


def test_a_model_saved_again_by_an_editor_is_the_same_model(load):
    model = load(TEXT.encode())
    whole_numbers = json.loads(TEXT, parse_float=lambda text: int(float(text)) if text.endswith(".0") else float(text))
    assert load(json.dumps(whole_numbers, sort_keys=True).encode()) == model
    assert load(TEXT.replace("\n", "\r\n").encode("utf-8-sig")) == model
    assert load(TEXT.encode("utf-16")) == model


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (edited(["format_version"], 2), "newer LNFeatureSelection"),
        (edited(["format"], "lnfs run"), "not a file of this kind"),
        (edited(["features", 1, "weight"]), '"features[1].weight" is missing'),
        (edited(["features", 0, "weight"], float("nan")), '"features[0].weight" must be a number'),
        (edited(["features", 0, "scale"], 0), '"scale" must be above 0'),
        (edited(["features", 0, "weight"], 0.123), "changed after it was fitted"),
        (edited(["features"], []), "at least one feature"),
        (edited(["extraction", "bin_width"], -1), "bin_width must be"),
        (TEXT[:500].encode(), "not valid JSON"),
        (b" " * 20_000_001, "larger than 20 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_or_newer_file_is_refused_with_its_cause(load, content, words):
    message = refusal(load, content)
    assert words in message
    assert "model.json" in message


def test_no_part_of_the_file_can_be_lost_unnoticed(load):
    for place in places(json.loads(TEXT)):
        assert "model.json" in refusal(load, edited(place))


ODD = st.sampled_from(
    [None, True, "", "x", "\ud800", -1, 0, 10**400, 1e299, 1e-320, float("inf"), [], [[]], {}, {"a": 1}]
)


@settings(max_examples=150)
@given(st.sampled_from(list(places(json.loads(TEXT)))), ODD)
def test_any_value_under_a_fitting_checksum_is_refused_or_gives_probabilities(load, place, value):
    with suppress(lnfs.InputError):
        found = load(signed(edited(place, value))).predict(SAMPLE / "nodes.csv")
        assert ((found.probability >= 0) & (found.probability <= 1)).all()
        assert (found.model.describe() + found.describe()).encode()


@settings(max_examples=150)
@given(st.integers(0, len(TEXT) - 1), st.binary(max_size=2))
def test_changed_bytes_are_refused_or_change_nothing(load, at, inserted):
    original = TEXT.encode()
    with suppress(lnfs.InputError):
        assert load(original[:at] + inserted + original[at + 1 :]) == lnfs.load_model(SAMPLE / "model.json")
