"""The error that users can act on."""

from numbers import Integral


class InputError(ValueError):
    """Bad input or settings. The message names the file, the place in it and the cause."""


def check_whole_number(name: str, value: object, lowest: int, highest: int) -> None:
    """Refuse a setting that is not a whole number within its limits."""
    if not isinstance(value, Integral) or not lowest <= int(value) <= highest:
        raise InputError(f"{name} must be a whole number from {lowest} to {highest:,}; got {value!r}.")
