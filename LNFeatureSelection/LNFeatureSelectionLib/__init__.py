"""All of the module that needs Slicer. Widgets are in ``ui``; computation is in ``lnfs``."""
