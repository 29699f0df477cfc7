"""Ticking selectors."""

import re
from functools import partial

import qt
from slicer.i18n import tr as _

from LNFeatureSelectionLib.signals import Signal
from LNFeatureSelectionLib.ui.controls import fold, row, set_tip
from lnfs.errors import InputError
from lnfs.selection.names import FURTHER_SELECTORS, PRESETS, parse_selectors

_OFFERED = tuple(dict.fromkeys((*PRESETS["paper"], *FURTHER_SELECTORS, *PRESETS["quick"])))


def explain(selector: str) -> str:
    """What a selector does, one line for each of its steps."""
    steps = {
        "ALL": _("No selection: every feature."),
        "RND": _("{size} features at random, as a baseline."),
        "HCFR": _("One random feature from each cluster that correlates above {size}."),
        "RFECV": _("Recursive elimination, down to the size that does best on inner folds."),
        "RFE": _("Recursive elimination: drops the weakest feature until {size} remain."),
        "SDA": _("Sparse discriminant analysis, down to {size} features."),
        "GA": _("A genetic search for the best set of at most {size} features."),
        "STABLE": _(
            "Adds {size} features one by one, robustly, so that similar cohorts give similar sets. Recommended."
        ),
        "ANOVA": _("The {size} features that differ most between the classes, each on its own."),
        "MRMR": _("{size} features that differ between the classes and repeat each other little."),
        "LASSO": _("The {size} features that a penalised regression keeps."),
    }
    first = [_("First drops one of each highly correlated pair whose weights cancel (HAFF).")] * ("_HAFF" in selector)
    parts = re.findall(r"([A-Z]+)([\d.]*)", selector.partition("_")[0])
    return "\n".join([*first, *(steps[kind].format(size=size) for kind, size in parts if kind in steps)])


class Selectors(qt.QWidget):
    """Two presets and, folded away, a box to tick for each selector. ``preset_chosen`` gives a preset's name."""

    def __init__(self) -> None:
        super().__init__()
        self.changed, self.preset_chosen = Signal(), Signal()
        self.quick = self._preset("quick", _("Quick"), _("A few selectors and 5 repeats: seconds."))
        self.paper = self._preset("paper", _("Paper"), _("The paper's 22 selectors and 20 repeats: about a minute."))
        self.boxes = {name: qt.QCheckBox(name) for name in _OFFERED}
        self.others = qt.QLineEdit()
        self.others.placeholderText = _("Others, such as SDA20, RFE30GA5_HAFF")
        set_tip(self.others, _("Further selectors by name, with commas between. Any size works, and steps chain."))
        self.others.connect("textChanged(QString)", self._update)
        grid = qt.QGridLayout()
        for index, (name, box) in enumerate(self.boxes.items()):
            set_tip(box, explain(name))
            box.connect("clicked()", self._update)
            grid.addWidget(box, *divmod(index, 2))
        grid.addWidget(self.others, grid.rowCount(), 0, 1, 2)
        self.list = fold(_("Selectors"), _("Tick the selectors to compare."))
        self.list.setLayout(grid)
        layout = qt.QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        presets = row(qt.QLabel(_("Preset:")), self.quick, self.paper)
        presets.addStretch(1)
        layout.addLayout(presets)
        layout.addWidget(self.list)

    def choose(self, preset: str) -> None:
        """Tick the selectors of ``preset`` and no others."""
        for name, box in self.boxes.items():
            box.checked = name in PRESETS[preset]
        self.others.clear()
        self._update()
        self.preset_chosen.emit(preset)

    def names(self) -> list[str]:
        """The chosen selectors, in a preset's order if they are a preset. Raises `InputError` for an unknown name."""
        ticked = [name for name, box in self.boxes.items() if box.checked]
        if not ticked and not self.others.text.strip():
            raise InputError(_("Tick at least one selector."))
        names = [chain.name for chain in parse_selectors(",".join([*ticked, self.others.text]))]
        return next((list(preset) for preset in PRESETS.values() if set(preset) == set(names)), names)

    def blocker(self) -> str:
        """What is wrong with the choice, if anything."""
        try:
            self.names()
        except InputError as error:
            return str(error)
        return ""

    def _preset(self, name: str, text: str, tip: str) -> qt.QRadioButton:
        button = qt.QRadioButton(text)
        button.autoExclusive = False  # neither is on while the ticks are the user's own
        set_tip(button, tip)
        button.connect("clicked()", partial(self.choose, name))
        return button

    def _update(self, *_arguments: object) -> None:
        names = () if self.blocker() else tuple(self.names())
        self.quick.checked, self.paper.checked = names == PRESETS["quick"], names == PRESETS["paper"]
        self.list.title = _("Selectors ({count})").format(count=len(names)) if names else _("Selectors")
        self.changed.emit()
