"""The section "Run": input, selectors, settings and the button."""
