"""Which nodes there are: cohort tables, patient folders, studies, classes and segment tags."""
