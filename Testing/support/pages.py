"""The examples in the docs."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def examples(page, languages="python"):
    """The language and code of each block of ``docs/PAGE.md`` whose language matches ``languages``."""
    return re.findall(rf"```({languages})\n(.*?)```", (ROOT / "docs" / f"{page}.md").read_text("utf-8"), re.DOTALL)
