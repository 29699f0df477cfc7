"""Colours, after Okabe and Ito's set for colour-blind readers. No plot tells two things apart by colour alone."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Theme:
    """The colours of a plot."""

    paper: str
    ink: str
    muted: str
    faint: str
    fill: str
    blue: str
    orange: str
    green: str
    purple: str


LIGHT = Theme("#ffffff", "#1a1a1a", "#5f6368", "#e6e6e6", "#bfddf0", "#0072b2", "#d55e00", "#009e73", "#b8588f")
DARK = Theme("#262626", "#f0f0f0", "#b4b4b4", "#404040", "#1f4a66", "#56b4e9", "#e69f00", "#1fc997", "#dc94bc")
