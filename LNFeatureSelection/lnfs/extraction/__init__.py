"""From a cohort to its feature table."""
