"""The section "Results": a run, as its folder holds it."""
