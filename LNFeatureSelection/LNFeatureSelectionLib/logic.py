"""All that the panel does, for the panel, the Python console and batch scripts alike."""

from LNFeatureSelectionLib.reading.room import ReadingRoom


class Logic:
    """The module's logic. ``room`` holds the nodes and their classes."""

    def __init__(self) -> None:
        self.room = ReadingRoom()
