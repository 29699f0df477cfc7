"""A signature: a selection and its classifier, frozen in a file and applied to new nodes."""
