"""The background process: ``job`` follows it from Slicer, ``child`` runs inside it, ``tasks`` is what it can do."""
