"""The paper's reading criteria."""

import qt
from slicer.i18n import tr as _

from LNFeatureSelectionLib.ui.controls import Label, fold


def criteria_box() -> qt.QWidget:
    """A closed box with the criteria."""
    box = fold(_("Reading criteria"), _("How the radiologists of Bardosi et al. 2022 told the three classes apart."))
    text = _(
        "<p><b>Pathologic</b>, before treatment (staging, planning). Any one of:<br>"
        "• more than 10 mm across in the axial plane<br>"
        "• a blurred margin<br>"
        "• an enhancing capsule<br>"
        "• a necrotic centre</p>"
        "<p><b>Pathologic</b>, after radiochemotherapy (restaging). Any one of:<br>"
        "• short axis above 10 mm<br>"
        "• short axis grown by more than 2 mm<br>"
        "• a focal lucency, focal enhancement or a one-sided bulge</p>"
        "<p><b>ECS</b> (extracapsular spread), at any time. Pathologic, and visibly invading fat or other soft tissue, "
        "the sternocleidomastoid muscle, the internal jugular vein or the carotid artery.</p>"
        "<p><b>Non-pathologic.</b> None of these signs.</p>"
        "<p>After Bardosi et al., Cancers 2022, 14, 477, section 2.3.</p>"
    )
    label = Label(text)
    label.textFormat = qt.Qt.RichText
    qt.QVBoxLayout(box).addWidget(label)
    return box
