"""The panel in the real application: opening it, click to plot, and how long it ever keeps the user waiting."""

import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

from support.slicer_app import Slicer


def rows():
    def environment(home):
        return {"LNFS_CACHE": f"{home}/cache", "PYTHONDONTWRITEBYTECODE": ""}  # compiled once, as for a user

    with tempfile.TemporaryDirectory() as home, Slicer(home, environment=environment(home)) as app:
        timing = app.steps("run_timing")
        yield "opening the module", f"{timing.opening():.2f} s", "", "", ""
        app.run('logic = slicer.util.getModuleLogic("LNFeatureSelection"); logic.install_packages(); logic.load_demo()')
        libraries = timing.libraries_of_a_quick_run(f"{home}/first")  # and this fills the cache
        pairs = [(timing.click_to_plot("quick")[0], timing.bare_import(libraries)) for _ in range(5)]
        ours, bare = map(min, zip(*pairs, strict=True))
        work = f"quick preset, click to plot, features cached; importing {', '.join(libraries)}"
        yield work, f"{ours:.2f} s", f"{bare:.2f} s", f"{ours / bare:.1f}", "at most 3"
        first, *later = map(timing.click_to_distribution, range(4))
        yield "click on a feature to its plot", f"{first:.2f} s, the next ones {max(later):.2f} s", "", "", ""
        seconds, stall = timing.click_to_plot("paper")
        yield "paper line-up, click to plot", f"{seconds:.1f} s", "", "", ""
        yield "longest stall of the application during that run", f"{1000 * stall:.0f} ms", "", "", "at most 100 ms"


if __name__ == "__main__":
    for row in rows():
        print(*row, sep=" | ", flush=True)
