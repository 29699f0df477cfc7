"""Reading a feature table, against pandas, which finds no columns and checks nothing."""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from lnfs.inputs import load_table


def _cpu_seconds(function, *args, **keywords):
    times = []
    for _ in range(3):
        start = time.process_time()
        function(*args, **keywords)
        times.append(time.process_time() - start)
    return min(times)


def rows():
    """Yield (work, ours, peer, ratio, target) for each shape and way of saving."""
    for nodes, features in ((252, 1300), (2520, 107)):
        values = np.random.default_rng(0).lognormal(size=(nodes, features))
        frame = pd.DataFrame(values).add_prefix("original_glcm_F")
        frame = pd.concat([pd.DataFrame({"patient": frame.index // 9, "class": frame.index % 2}), frame], axis=1)
        for form, marks in (("CSV", {}), ("CSV with decimal commas", {"sep": ";", "decimal": ","})):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "table.csv")
                frame.to_csv(path, index=False, **marks)
                ours = _cpu_seconds(load_table, path)
                peer = _cpu_seconds(pd.read_csv, path, **marks)
            work = f"read {nodes:,} × {features:,} {form}"
            yield work, f"{ours:.2f} s", f"pandas {peer:.2f} s", f"{peer / ours:.1f}", "under 1 s"


if __name__ == "__main__":
    for row in rows():
        print(*row, sep=" | ")
