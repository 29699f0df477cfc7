"""Change notification that needs no Qt."""

from collections.abc import Callable


class Signal:
    """Calls each connected function, in the order of connection."""

    def __init__(self) -> None:
        self._slots: list[Callable[..., object]] = []

    def connect(self, slot: Callable[..., object]) -> None:
        """Call ``slot`` on each `emit`. Connecting it again changes nothing."""
        if slot not in self._slots:
            self._slots.append(slot)

    def disconnect(self, slot: Callable[..., object]) -> None:
        """Stop calling ``slot``, if it is connected."""
        if slot in self._slots:
            self._slots.remove(slot)

    def emit(self, *arguments: object) -> None:
        """Call the connected functions with ``arguments``."""
        for slot in tuple(self._slots):
            slot(*arguments)
