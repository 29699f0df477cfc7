"""Feature selectors and the classifier, on training rows alone. Each kind of selector is one file in ``phases``."""
