"""The expert settings of extraction and validation."""

from typing import Any

from slicer.i18n import tr as _

from LNFeatureSelectionLib.ui.form import Form
from lnfs.errors import InputError
from lnfs.radiomics.settings import ExtractionSettings
from lnfs.selection.names import PRESET_REPEATS
from lnfs.validation.settings import Validation

_IN_PARAMETER_FILE = ("feature_set", "bin_count", "resample", "limit", "normalize", "log_sigmas", "wavelet")
_HU = (-100_000, 100_000)


class ExtractionForm(Form):
    """Which features are measured, and how. A parameter file takes the place of the other controls."""

    def __init__(self) -> None:
        super().__init__()
        sets = {_("Standard (107)"): "default", _("The paper's (121)"): "paper"}
        self.choice("feature_set", _("Features"), _("pyradiomics' default features, or the paper's set."), sets)
        tip = _("The width of one grey level. 25 HU suits contrast CT.")
        self.number("bin_width", _("Bin width"), tip, (0.01, 10_000), ExtractionSettings.bin_width).suffix = " HU"
        tip = _("A fixed number of grey levels for each node, in place of the bin width.")
        self.number("bin_count", _("Bin count"), tip, (1, 1024), 1, _("use the bin width"))
        tip = _("Resample to cubic voxels of this size. Use it when the scans differ in voxel size.")
        resample = self.number("resample", _("Resample"), tip, (0, 20), 0.0, _("keep each scan's voxels"))
        resample.suffix, resample.singleStep = " mm", 0.5
        self.flag("limit", _("Intensity range"), _("Measure only voxels within a range, to leave out air and bone."))
        self.number("lowest", _("Lowest"), _("Darker voxels are left out."), _HU, -150).suffix = " HU"
        self.number("highest", _("Highest"), _("Brighter voxels are left out."), _HU, 300).suffix = " HU"
        self.flag("normalize", _("Normalise"), _("Normalise each whole scan. For MR; CT needs none."))
        tip = _("Also measure Laplacian-of-Gaussian images of these widths in mm, such as 1, 2.5.")
        self.text("log_sigmas", _("LoG widths"), tip, _("none"))
        self.flag("wavelet", _("Wavelets"), _("Also measure the eight wavelet images."))
        tip = _("A pyradiomics parameter file, in place of the settings above.")
        self.path("params", _("Parameter file"), tip, "pyradiomics parameters (*.yaml *.yml *.json)")
        engines = {_("Automatic"): "auto", _("Built-in"): "builtin", "pyradiomics": "pyradiomics"}
        self.choice("engine", _("Engine"), _("Both give the same values. pyradiomics is used if installed."), engines)
        self.changed.connect(self._update)
        self._update()

    def options(self) -> dict[str, Any]:
        """The options of ``lnfs benchmark``."""
        options = self.values()
        if options.pop("limit", False):
            options["range"] = options.pop("lowest"), options.pop("highest")
        return options

    def resample(self, millimetres: float) -> None:
        """Ask for cubic voxels of this size."""
        if "params" in self.values():
            raise InputError(_("Set resampledPixelSpacing in the parameter file, or clear “Parameter file”."))
        self["resample"].value = millimetres

    def _update(self) -> None:
        free = "params" not in self.values()
        self.switch_on(_IN_PARAMETER_FILE, free)
        values = self.values()
        self.switch_on(["bin_width"], free and "bin_count" not in values)
        self.switch_on(["lowest", "highest"], "limit" in values, hide=True)


class ValidationForm(Form):
    """What is told from what, how it is scored, and the further evidence."""

    def __init__(self) -> None:
        super().__init__()
        self._preset, self._held_out = "paper", True
        tip = _("The class to tell from the others. Leave it empty for each of the usual targets.")
        self.name_of("target", _("Target"), tip, _("all usual targets"))
        protocols = {_("Hold out whole patients"): "grouped", _("As in the paper (optimistic)"): "paper"}
        tip = _("The paper selects and scores on the same nodes, which says little about new patients.")
        self.choice("protocol", _("Protocol"), tip, protocols)
        self.number("folds", _("Folds"), _("Patients are split into this many groups."), (2, 1000), Validation.folds)
        tip = _("How often all is repeated with another split. Each repeat is one point of a box plot.")
        self.number("repeats", _("Repeats"), tip, (1, 1000), Validation.repeats)
        self.number("seed", _("Seed"), _("The same seed gives the same numbers."), (0, 2**31 - 1), Validation.seed)
        tip = _("How many processes work at once. Fewer need less memory. The numbers are the same.")
        self.number("jobs", _("Jobs"), tip, (0, 256), 0, _("one for each core"))
        self.flag("curve", _("Size curve"), _("Also plot held-out accuracy against the number of features."))
        tip = _("Test against chance by swapping patients' classes this often. Each swap costs one repeat.")
        self.number("permutations", _("Permutations"), tip, (0, 100_000), 0, _("no test")).singleStep = 100
        self.name_of("by", _("Results by"), _("Also give the results by scan or by another column."), _("not split"))
        self.changed.connect(self._update)

    def follow_preset(self, preset: str) -> None:
        """Set the repeats so that there are as many selections as the preset has."""
        self._preset = preset
        self["repeats"].value = PRESET_REPEATS[preset] * (1 if self._held_out else Validation.folds)

    def _update(self) -> None:
        held_out = self.values()["protocol"] == "grouped"
        if held_out != self._held_out:
            self._held_out = held_out
            self.switch_on(("folds", "curve", "permutations", "by"), held_out)
            self.follow_preset(self._preset)
