"""The plots. Each function lays one out on a `Canvas`, which can then be saved as PNG or SVG."""
