"""The error that users can act on."""


class InputError(ValueError):
    """Bad input or settings. The message names the file, the place in it and the cause."""
