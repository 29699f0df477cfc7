"""Looking at one node of a cohort that is not a study, without touching its files."""

import tempfile
from pathlib import Path

from LNFeatureSelectionLib.reading import views
from LNFeatureSelectionLib.reading.contours import Contours
from LNFeatureSelectionLib.reading.loading import Loaded, load_scan
from LNFeatureSelectionLib.reading.model import NodeId
from lnfs.cohort.study_import import scans_in
from lnfs.errors import InputError
from lnfs.files import PathLike
from lnfs.imaging.write import write_image, write_segments


def preview(cohort: PathLike, wanted: NodeId) -> Loaded:
    """Load the node's scan and centre the views on it."""
    patient, name, segment_id = wanted
    scan = next((scan for scan in scans_in(cohort) if (scan.patient, scan.scan) == (patient, name)), None)
    if scan is None:
        raise InputError(f"{cohort}: no longer lists {patient}, {name}.")
    image = scan.image()
    segments = scan.segments(image)
    if all(segment.id != segment_id for segment in segments):
        raise InputError(f"{cohort}: {patient}, {name} no longer has this node.")
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "scan.nrrd"), Path(folder, "scan.seg.nrrd")
        write_image(files[0], image, compress=False)
        write_segments(files[1], segments, image)
        loaded = load_scan(*files, f"{patient} {name} (read only)")
    views.show_scan(loaded.volume, [loaded.segmentation])
    views.highlight(loaded.segmentation, segment_id)
    if centre := Contours().of(loaded.segmentation, segment_id, loaded.volume).centre(loaded.volume):
        views.centre_on(centre)
    return loaded
