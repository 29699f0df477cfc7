"""Single selectors against the scikit-learn stack, on one thread."""

import numpy as np
import peers
from sklearn.metrics import balanced_accuracy_score
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits
from workloads import arrays, demo_table, in_turn, timed, wide_table

from lnfs import make_selector
from lnfs.selection.names import parse_selector
from lnfs.selection.phase import Tuning
from lnfs.selection.training import TrainingSet


def ours(name, values, y, groups=None, seed=0):
    return make_selector(name, seed).fit(values, y, groups).get_support(indices=True)


def fitness(z, y, columns):
    return balanced_accuracy_score(y, peers.lda().fit(z[:, columns], y).predict(z[:, columns]))


def row(work, mine, theirs, target, my_note="", their_note=""):
    return work, f"{mine * 1e3:.3g} ms{my_note}", f"{theirs * 1e3:,.2f} ms{their_note}", f"{theirs / mine:,.1f}", target


def genetic(values, y):
    z = scale(values)
    mine = [timed(lambda seed=seed: ours("GA10", values, y, seed=seed), 5) for seed in range(3)]
    theirs = [timed(lambda seed=seed: peers.genetic(z, y, 10, seed)) for seed in range(3)]
    times = [np.mean([seconds for seconds, _ in runs]) for runs in (mine, theirs)]
    notes = [f", fitness {np.mean([fitness(z, y, found) for _, found in runs]):.3f}" for runs in (mine, theirs)]
    return row("GA10, 252 × 107, 5,100 candidates; sklearn-genetic-opt", *times, "2,000", *notes)


def elimination(values, y, groups):
    shape, z, repeats = f"{len(y)} × {values.shape[1]:,}", scale(values), 3 if values.shape[1] < 200 else 1
    for name, peer in (("RFE10", lambda: peers.rfe(z, y, 10)), ("RFECV", lambda: peers.rfecv(z, y, groups))):
        mine = timed(lambda name=name: ours(name, values, y, groups), 3 * repeats)[0]
        yield row(f"{name}, {shape}; scikit-learn", mine, timed(peer, repeats)[0], "100")


def sparse(values, y, size):
    expected, steps = peers.sda(values, y, size)
    chain, groups = parse_selector(f"SDA{size}"), np.arange(len(y))
    ways = {
        "in a run": lambda: chain.select(TrainingSet.prepare(values, y, groups), [0], Tuning()).scaling.columns,
        "as an estimator": lambda: ours(chain.name, values, y),
    }
    for way, select in ways.items():
        times = in_turn([select, lambda: peers.sda(values, y, size, steps)], 300)
        same = ", same set" if np.array_equal(select(), expected) else ", ANOTHER SET"
        yield row(f"SDA{size} {way}, 252 × 107; lars_path_gram, told where to stop", *times, "2", same)


def rows():
    values, y, groups = arrays(demo_table())
    wide = wide_table().values[:250]
    wide = wide[:, np.ptp(wide, axis=0) > 0][:, :1000]
    with threadpool_limits(1):
        for size in (10, 51):
            yield from sparse(values, y, size)
        yield from elimination(values, y, groups)
        yield from elimination(wide, y[:250], groups[:250])
        yield genetic(values, y)
