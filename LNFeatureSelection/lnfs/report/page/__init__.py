"""``report.html``: what it says, and its templates."""
