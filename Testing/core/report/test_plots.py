import re
from dataclasses import replace
from itertools import combinations
from xml.etree.ElementTree import fromstring

import matplotlib
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D
from PIL import Image

from lnfs.errors import InputError
from lnfs.report import draw_boxplot, draw_distribution
from lnfs.report.plots.theme import DARK, LIGHT
from support.cohorts import node_table
from support.reports import SVG, labels, small_run, words

FORTY = [
    "ALL",
    "HCFR0.3",
    *(f"{kind}{size}" for kind in ("RND", "SDA") for size in range(2, 38, 2)),
    "RFE9_HAFFCORR",
    "SDA20RFE10_HAFFCORR",
]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    table = replace(node_table(), synthetic=True)
    return small_run(table, tmp_path_factory.mktemp("run"), selectors="SDA3,ALL,RFE8", repeats=7, curve="SDAp")


def shapes(canvas, **attributes):
    """The points of each path with these attributes."""
    return [
        np.array(re.findall(r"(-?[\d.]+) (-?[\d.]+)", path.get("d")), float)
        for path in fromstring(canvas.svg()).iter(f"{SVG}path")
        if attributes.items() <= path.attrib.items()
    ]


def scale(canvas, upright):
    """From points to scores, as a reader would go by the numbers on the axis."""
    ticks = [label for label in labels(canvas) if re.fullmatch(r"[01]\.\d", label.text)]
    places = [float(tick.get("y")) - 0.35 * 7 if upright else float(tick.get("x")) for tick in ticks]
    line = np.polyfit(places, [float(tick.text) for tick in ticks], 1)
    return lambda points: np.polyval(line, points[..., int(upright)])


def outline(label):
    """A label's box, by matplotlib's own measure of its text."""
    size, x, y = (float(label.get(name)) for name in ("font-size", "x", "y"))
    font = FontProperties(family="DejaVu Sans", size=size, weight=label.get("font-weight", "normal"))
    width = text_to_path.get_text_width_height_descent(label.text, font, False)[0]
    x -= width * {"start": 0, "middle": 0.5, "end": 1}[label.get("text-anchor")]
    angle, *centre = map(float, re.findall(r"-?[\d.]+", label.get("transform", "0 0 0")))
    box = Affine2D().scale(width, size).translate(x, y - 0.8 * size).rotate_deg_around(*centre, angle)
    return Path.unit_rectangle().transformed(box)


def assert_legible(canvas):
    size = np.array(fromstring(canvas.svg()).get("viewBox").split()[2:], float)
    boxes = [(label.text, outline(label)) for label in labels(canvas)]
    assert [name for name, box in boxes if (box.vertices < 0).any() or (box.vertices > size).any()] == []
    assert [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.intersects_path(other)] == []


@pytest.mark.parametrize("width", [7, 3.6])
def test_boxes_marks_and_lines_lie_at_the_runs_scores(run, width):
    canvas = draw_boxplot(run, "ecs", width=width)
    score = scale(canvas, upright=width == 7)
    order = [label.text for label in labels(canvas) if label.text in run.info["settings"]["selectors"]]
    assert order == ["ALL", "RFE8", "SDA3"]
    boxes, medians = shapes(canvas, fill=LIGHT.fill), shapes(canvas, stroke=LIGHT.ink, **{"stroke-width": "1.1"})
    diamonds = shapes(canvas, fill=LIGHT.orange)[0].reshape(-1, 4, 2).mean(axis=1)
    for index, name in enumerate(order):
        rows = run.table("scores", "ecs", name)
        drawn = score(boxes[index]).min(), score(medians[index])[0], score(boxes[index]).max()
        assert drawn == pytest.approx(np.percentile([row["bacc_heldout"] for row in rows], [25, 50, 75]), abs=1e-3)
        assert score(diamonds[index]) == pytest.approx(np.mean([row["bacc_apparent"] for row in rows]), abs=1e-3)
    for name, color in (("ALL", LIGHT.green), ("SHORT_AXIS", LIGHT.purple)):
        expected = run.table("baselines", "ecs", name)[0]["bacc_heldout"]
        assert score(shapes(canvas, stroke=color)[0]) == pytest.approx(expected, abs=1e-3)


def test_the_png_shows_the_green_broken_line_where_the_svg_has_it(run):
    image = Image.open(run.plot("boxplot", "ecs"))
    assert (image.width, round(image.info["dpi"][0]), image.mode) == (2100, 300, "RGB")
    row = round(shapes(draw_boxplot(run, "ecs"), stroke=LIGHT.green)[0][0, 1] * 300 / 72)
    green = (np.asarray(image)[row] == (0x00, 0x9E, 0x73)).all(axis=1)
    assert 0.3 < green.mean() < 0.8
    assert np.count_nonzero(np.diff(green)) > 60


def test_the_caption_counts_folds_and_denies_an_interval(run):
    said = words(draw_boxplot(run, "ecs"))
    assert "5 folds × 7 repeats" in said
    assert "not a confidence interval" in said


def test_every_plot_of_synthetic_data_says_so_and_no_other(run):
    for target in run.targets:
        for kind in ("boxplot", "curve"):
            assert "Synthetic data" in run.plot(kind, target, ".svg").read_text("utf-8")
            assert run.plot(kind, target).name in run.info["files"]
    assert "Synthetic" in words(draw_distribution(run.features(), "original_glcm_F1"))
    assert "Synthetic" not in words(draw_distribution(node_table(), "original_glcm_F1"))


@pytest.mark.parametrize("selectors", [["SDA20RFE10_HAFFCORR"], "quick", "paper", FORTY, [*FORTY, "RFE3"]])
def test_no_labels_collide_or_leave_the_plot(tmp_path, selectors):
    run = small_run(node_table(width=60), tmp_path, selectors=selectors, repeats=1, folds=2, target="ecs")
    for width in (7, 3.6):
        assert_legible(draw_boxplot(run, "ecs", width=width))
    assert shapes(draw_boxplot(run, "ecs"), fill=LIGHT.fill) == []  # one repeat makes a dot, not a box


def test_the_papers_protocol_is_marked_apparent_with_its_deterministic_selectors(tmp_path):
    run = small_run(node_table(), tmp_path, selectors="SDA3,RND3", protocol="paper", repeats=5, target="ecs")
    canvas = draw_boxplot(run, "ecs")
    assert {"SDA3 †", "RND3", "Apparent balanced accuracy"} <= {label.text for label in labels(canvas)}
    assert "held-out" not in words(canvas).lower()


def test_the_same_run_gives_the_same_bytes_whatever_the_users_style(run, tmp_path):
    style = {"text.usetex": True, "font.family": "serif", "font.style": "italic", "text.antialiased": False}
    with matplotlib.rc_context(style | {"path.sketch": (3, 20, 5)}):
        again = small_run(run.features(), tmp_path, selectors="SDA3,ALL,RFE8", repeats=7, target="ecs")
    for suffix in (".png", ".svg"):
        assert again.plot("boxplot", "ecs", suffix).read_bytes() == run.plot("boxplot", "ecs", suffix).read_bytes()


def test_the_panels_plot_follows_its_width_and_theme(run, tmp_path):
    image = Image.open(draw_boxplot(run, "ecs", width=4, dark=True).save(tmp_path / "panel.png", dpi=100))
    assert image.width == 400
    assert "#{:02x}{:02x}{:02x}".format(*image.getpixel((0, image.height - 1))) == DARK.paper


def test_a_distribution_has_a_dot_for_each_labelled_value():
    table = node_table()
    table.values[:2, 1] = np.nan
    canvas = draw_distribution(replace(table, classes=(*table.classes[:-1], "")), table.names[1])
    assert sum(len(dots) for dots in shapes(canvas, fill=LIGHT.blue)) == 16 * (len(table) - 3)
    assert "No value for 2 nodes" in words(canvas)


@pytest.mark.parametrize(
    ("shift", "factor"), [(0, 1), (7, 0), (0, 0), (np.nan, 1), (1e9, 1), (0, -1e-12), (0, 1e90), (1, 1e-15)]
)
def test_a_distribution_is_legible_for_any_range(shift, factor):
    table = node_table()
    assert_legible(draw_distribution(replace(table, values=shift + factor * table.values), table.names[1], width=3.6))


@settings(max_examples=15)
@given(st.text(min_size=1, max_size=300) | st.sampled_from([r"$\frac{$", "</text><script>", "転移", "خبيث", "🙂\x00"]))
def test_any_class_name_can_be_drawn_in_silence(tmp_path_factory, name):
    canvas = draw_distribution(node_table(classes=("benign", name)), "original_glcm_F1")
    with np.testing.assert_no_warnings():
        canvas.save(tmp_path_factory.mktemp("plot") / "plot.png", dpi=50)
    assert {element.tag.removeprefix(SVG) for element in fromstring(canvas.svg()).iter()} == {
        "svg",
        "title",
        "rect",
        "path",
        "text",
    }


def test_bad_requests_are_refused_and_write_nothing(run, tmp_path):
    for call, message in (
        (lambda: draw_distribution(node_table(), "absent"), "no feature 'absent'"),
        (lambda: draw_boxplot(run, "absent"), "no target 'absent'"),
        (lambda: draw_boxplot(replace(run, info=run.info | {"state": "running"}), "ecs"), "not finished"),
        (lambda: draw_boxplot(run, "ecs", width=400), "inches"),
        (lambda: draw_boxplot(run, "ecs").save(tmp_path / "plot.pdf"), ".png or .svg"),
        (lambda: draw_boxplot(run, "ecs").save(tmp_path / "plot.png", dpi=1e5), "dpi"),
    ):
        with pytest.raises(InputError, match=message):
            call()
    assert list(tmp_path.iterdir()) == []
