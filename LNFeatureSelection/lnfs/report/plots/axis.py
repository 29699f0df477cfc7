"""Axes of numbers, and boxes along them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.cbook import boxplot_stats

from lnfs.report.plots.canvas import LABEL, SMALL, Canvas
from lnfs.report.plots.shapes import Pen, Point


@dataclass(frozen=True)
class Axis:
    """Puts the values from ``low`` to ``high`` between ``start`` and ``end`` on the canvas.

    It runs across a plot that reaches from ``near``, where its numbers are, to ``far``.
    """

    low: float
    high: float
    start: float
    end: float
    near: float
    far: float
    upright: bool

    def at(self, value: float) -> float:
        """Where ``value`` lies along the axis."""
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)

    def point(self, value: float, across: float) -> Point:
        """The point at ``value`` along the axis and at the canvas coordinate ``across``."""
        return (across, self.at(value)) if self.upright else (self.at(value), across)

    def rule(self, value: float) -> list[Point]:
        """A line through the whole plot at ``value``."""
        return [self.point(value, self.near), self.point(value, self.far)]

    def draw(self, canvas: Canvas, ticks: dict[float, str], title: str) -> None:
        """Draw the axis with its grid, numbers and title. A level axis moves ``canvas.y`` below them."""
        outwards = -1 if self.upright else 1
        canvas.lines(Pen(canvas.theme.faint, 0.4), map(self.rule, ticks))
        marks = [[self.point(tick, self.near), self.point(tick, self.near + 2.5 * outwards)] for tick in ticks]
        canvas.lines(
            Pen(canvas.theme.ink), [[self.point(self.low, self.near), self.point(self.high, self.near)], *marks]
        )
        middle = (self.low + self.high) / 2
        if self.upright:
            for tick, label in ticks.items():
                canvas.text(*self.point(tick, self.near - 5), label, SMALL, "right")
            canvas.text(*self.point(middle, self.near - 27), title, LABEL, "center", angle=90)
        else:
            for tick, label in ticks.items():
                canvas.text(*self.point(tick, self.near + 8), label, SMALL, "center")
            canvas.text(*self.point(middle, self.near + 20), title, LABEL, "center")
            canvas.y = self.near + (28 if title else 16)


def score_range(scores: Sequence[float]) -> tuple[float, float, dict[float, str]]:
    """The ends and ticks of an axis of accuracies that shows ``scores``, chance and 1."""
    low = min(*scores, 0.5) - 0.025
    step = 1 if low > 0.25 else 2
    return low, 1.015, {tenth / 10: f"{tenth / 10:.1f}" for tenth in range(10, math.ceil(low * 10) - 1, -step)}


def draw_box(canvas: Canvas, axis: Axis, pen: Pen, values: Sequence[float], across: float, half: float) -> list[Point]:
    """Draw Tukey's box of ``values``, ``half`` wide on each side of ``across``. Returns the points of the outliers."""
    box = boxplot_stats(np.asarray(values))[0]

    def bar(value: float, reach: float) -> list[Point]:
        return [axis.point(value, across - reach), axis.point(value, across + reach)]

    whiskers = [axis.point(box["whislo"], across), axis.point(box["whishi"], across)]
    canvas.lines(Pen(pen.color, pen.width), [whiskers, bar(box["whislo"], half / 2), bar(box["whishi"], half / 2)])
    canvas.lines(pen, [bar(box["q1"], half) + bar(box["q3"], half)[::-1]])
    canvas.lines(Pen(canvas.theme.ink, 1.1), [bar(box["med"], half)])
    return [axis.point(value, across) for value in box["fliers"]]
