"""A model and its file."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lnfs.errors import InputError
from lnfs.files import PathLike, read_json, write_json
from lnfs.radiomics.settings import ExtractionSettings
from lnfs.signature.codec import checksum, decode, encode
from lnfs.signature.destinations import check_model_destination
from lnfs.signature.parts import Calibration, Feature, HeldOut, Sides, Training
from lnfs.signature.text import describe_model

if TYPE_CHECKING:
    from lnfs.signature.predictions import Predictions

FORMAT = "lnfs model"
FORMAT_VERSION = 1
_MOST_BYTES = 20_000_000  # 12,000 features take 5 MB


@dataclass(frozen=True)
class Model:
    """A node's score is ``offset`` plus one term for each of ``features``. Above ``threshold`` it is positive."""

    selector: str
    classifier: str
    target: Sides
    synthetic: bool
    held_out: HeldOut
    notes: tuple[str, ...]
    features: tuple[Feature, ...]
    offset: float
    threshold: float
    calibration: Calibration
    extraction: ExtractionSettings | None
    """None if the model was fitted to a table that does not record how it was extracted."""
    training: Training

    def __post_init__(self) -> None:
        positive, negative = set(self.target.positive), set(self.target.negative)
        rules = {
            '"features" must hold at least one feature, and each once': 0 < len(set(self.names)) == len(self.names),
            'every "scale" must be above 0': all(feature.scale > 0 for feature in self.features),
            '"target" must have other classes on each side': positive and negative and not positive & negative,
            '"calibration.knee" must be above 0': self.calibration.knee > 0,
            '"calibration.slope" must be above 0': self.calibration.slope > 0,
            '"calibration.prevalence" must lie between 0 and 1': 0 < self.calibration.prevalence < 1,
        }
        for rule, holds in rules.items():
            if not holds:
                raise InputError(f"{rule}.")

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the features."""
        return tuple(feature.name for feature in self.features)

    def predict(self, source: Any, out: PathLike | None = None, **options: Any) -> "Predictions":
        """Apply the model to a cohort or a table. The ``options`` are those of `lnfs.predict`."""
        from lnfs.signature.predict import predict

        return predict(self, source, out, **options)

    def describe(self) -> str:
        """What the model is, how well it did, and its features, as lines of text."""
        return describe_model(self)

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write the model as JSON. A file that is already there is replaced only with ``overwrite``."""
        path, content = Path(path).expanduser(), encode(self)
        check_model_destination(path, (), overwrite)
        write_json(path, {"format": FORMAT, "format_version": FORMAT_VERSION, **content, "checksum": checksum(content)})


def load_model(path: PathLike) -> Model:
    """Read a model's file. One that is damaged, edited or of a newer format raises `InputError`."""
    path = Path(path).expanduser()
    if path.is_file() and path.stat().st_size > _MOST_BYTES:
        raise InputError(f"{path}: not a model: it is larger than {_MOST_BYTES // 10**6} MB.")
    content = read_json(path, FORMAT, FORMAT_VERSION)
    try:
        model = decode(Model, content)
        if content.get("checksum") != checksum({field.name: content[field.name] for field in fields(Model)}):
            raise InputError('its values do not match its "checksum", so it was changed after it was fitted.')
    except InputError as error:
        raise InputError(f"{path}: damaged: {error} Use the original file, or fit the model again.") from error
    return model
