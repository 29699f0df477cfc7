"""How an input is to be read."""

from dataclasses import dataclass

from lnfs.files import PathLike


@dataclass(frozen=True)
class InputOptions:
    """What the user says about a table where its column names do not."""

    class_column: str | None = None
    patient_column: str | None = None
    independent_rows: bool = False
    """Where there is no patient column, each row is another patient."""
    include: tuple[str, ...] = ()
    """Further columns to use as features: names, or patterns with ``*``."""
    classes: PathLike | None = None
    """A second table that holds the classes, and the patients if the first does not."""
    for_prediction: bool = False
    """Classes and patients may be absent, and are then empty text."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "include", (self.include,) if isinstance(self.include, str) else tuple(self.include))
