"""Timing the reading room inside Slicer."""

import time
from statistics import median

import qt
import slicer

from app.steps.common import click_row, logic, pause, section, wait_until
from app.steps.reading import send_key, start


def _cpu_seconds(action):
    """From the call until the views are drawn and all that it set off has run."""
    began = time.process_time()
    action()
    pause(0.4)
    return time.process_time() - began


def switching(folder, rounds):
    """CPU seconds to go to another scan: in the panel, and by removing one pair of nodes and loading the next."""
    room, ours, peer, loaded = logic().room, [], [], []

    def load(image, segmentation):
        while loaded:
            slicer.mrmlScene.RemoveNode(loaded.pop())
        loaded.extend([slicer.util.loadVolume(image), slicer.util.loadSegmentation(segmentation)])

    for _ in range(rounds):
        start()
        room.open_study(folder)
        pause(0.4)
        rows = [room.study.scans[scan.key] for scan in room.scans()[:3]]
        files = [(str(room.study.folder / row.image), str(room.study.segmentation(row.key))) for row in rows]
        ours += [_cpu_seconds(lambda: send_key("PageDown")) for _ in files[1:]]
        assert room.scan.key == rows[-1].key
        room.close_study()
        slicer.util.selectModule("Data")
        peer += [_cpu_seconds(lambda pair=pair: load(*pair)) for pair in files][1:]
        while loaded:
            slicer.mrmlScene.RemoveNode(loaded.pop())
    idle = _cpu_seconds(lambda: None)
    return median(ours) - idle, median(peer) - idle


def _answer(action):
    """Wall and CPU seconds until the panel is painted anew. The slice views follow at Slicer's own pace."""
    pause(0.3)
    with slicer.util.RenderBlocker():
        began = time.perf_counter(), time.thread_time()
        action()
        slicer.app.processEvents()
        return time.perf_counter() - began[0], time.thread_time() - began[1]


def answering(folder, rounds, running):
    """For each kind of action, the median and the longest of the wall times, then of the CPU times."""
    room, runner = logic().room, logic().runner
    start()
    room.open_study(folder)
    room.select(room.nodes()[0])
    if running:
        logic().benchmark(wait=False, selectors="paper")
        wait_until(lambda: runner.busy)
    qt.QApplication.setActiveWindow(slicer.util.mainWindow())
    actions = {
        "class key": lambda: send_key("P" if room.node.node_class == "ecs" else "E"),
        "undo": lambda: send_key("U"),
        "click on a node": lambda: click_row(section("label").table, 1),
        "previous node": lambda: send_key("K"),
        "look for changes": room.poll,
    }
    times = {name: [] for name in actions}
    for _ in range(rounds):
        for name, action in actions.items():
            times[name].append(_answer(action))
            assert bool(room.undoable) == (name == "class key")
    assert runner.busy == running
    logic().cancel()
    return {name: [(median(kind), max(kind)) for kind in zip(*each, strict=True)] for name, each in times.items()}
