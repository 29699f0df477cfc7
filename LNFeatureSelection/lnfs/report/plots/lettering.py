"""Measuring and fitting text in any script. Sizes and widths are in points."""

import re
from functools import cache

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font

FAMILY = "DejaVu Sans"  # comes with matplotlib, so a plot is laid out alike everywhere
_BOLD = 1.15  # how much wider bold text is, at most
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def one_line(text: str) -> str:
    """``text`` without line breaks, changes of direction and the characters that XML cannot hold."""
    return _UNPRINTABLE.sub(" ", text)


@cache
def _own_font() -> str:
    return findfont(FontProperties(family=FAMILY, style="normal", weight="normal", stretch="normal"))


@cache
def _advance(char: str) -> float:
    font = get_font(_own_font())
    if not font.get_char_index(ord(char)):
        return 1.15
    font.set_size(100, 72)
    return font.load_char(ord(char)).linearHoriAdvance / 65536 / 100


@cache
def _family(char: str) -> str:
    if not get_font(_own_font()).get_char_index(ord(char)):
        for entry in sorted(fontManager.ttflist, key=lambda entry: entry.name):
            regular = entry.style == "normal" and entry.weight == 400 and not entry.name.startswith("Last Resort")
            try:
                if regular and get_font(entry.fname).get_char_index(ord(char)):
                    return entry.name
            except (OSError, RuntimeError):  # removed since matplotlib listed it, or not a font that it can draw
                continue
    return FAMILY


def families(text: str) -> list[str]:
    """Our font, then installed ones with the characters of ``text`` that it lacks."""
    return list(dict.fromkeys((FAMILY, *map(_family, text))))


def text_width(text: str, size: float, bold: bool = False) -> float:
    """The width of one line, to within kerning."""
    return sum(map(_advance, text)) * size * (_BOLD if bold else 1)


def shorten(text: str, size: float, width: float) -> str:
    """``text``, with its middle left out if it is wider than ``width``."""
    short, kept = text, min(len(text), int(2 * width / size)) // 2
    while kept > 0 and text_width(short, size) > width:
        short, kept = f"{text[:kept]}…{text[-kept:]}", kept - 1
    return short


def wrap(text: str, size: float, width: float, bold: bool = False) -> list[str]:
    """``text`` as lines no wider than ``width``."""
    size *= _BOLD if bold else 1
    lines: list[str] = []
    for word in one_line(text).split():
        if lines and text_width(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(shorten(word, size, width))
    return lines
