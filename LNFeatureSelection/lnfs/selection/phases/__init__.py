"""One file for each kind of selector. A `Phase` subclass with a ``pattern`` is found here without being registered."""
