"""A synthetic neck CT cohort, for trying the product without patient data."""
