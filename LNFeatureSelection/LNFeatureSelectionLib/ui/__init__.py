"""The panel: one file or folder for each section, and the controls that they share."""
