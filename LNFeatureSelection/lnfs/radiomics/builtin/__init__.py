"""The built-in engine: pyradiomics' features from their published definitions, with no compiled code of its own."""
