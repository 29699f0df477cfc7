"""The reading room: the nodes of the scene or of a study, and their classes. Start at `room.ReadingRoom`."""
