"""What a column is, judged by its name."""

import re
from typing import Literal

from lnfs.tables.words import name_key

Role = Literal["patient", "scan", "node", "class", "short axis", "image", "segmentation", "identifier"]

_NUMBERED = "(id|ids|name|no|nr|num|number|code|#)?"
_NAMES: dict[Role, str] = {
    "patient": f"(patient|patients|pat|subject|subj|participant|animal){_NUMBERED}|pt(id|no)|pid|mrn",
    "scan": f"scan{_NUMBERED}|timepoint",
    "node": f"(node|lymphnode|ln|nodule|lesion|segment|roi|structure){_NUMBERED}",
    "class": "class|classes|classname|classlabel|nodeclass|classification|label|labels|target|outcome|diagnosis"
    "|groundtruth|metastatic|metastasis|malignant|malignancy|pathologic|pathology|histology|klasse",
    "short axis": r"shortaxis(diameter)?[(\[]?(mm)?[)\]]?",
    "image": "image(path|file|filename)?",
    "segmentation": "(segmentation|mask)(path|file|filename)?",
    "identifier": f"id|name|(case|sample){_NUMBERED}|",
}
_ROLE = re.compile("|".join(f"(?P<role{number}>{names})" for number, names in enumerate(_NAMES.values())))
_ROLES = {f"role{number}": role for number, role in enumerate(_NAMES)}

_LEGEND = re.compile(r"(?<=\w)\(.*(=|0/1|1/0|y/n|yes/no).*\)$")  # Class (0 = benign)
_DIAGNOSTICS = re.compile(r"(^|[\W_])(diagnostics|general[\W_]?info)[\W_]", re.IGNORECASE)
_PYRADIOMICS = re.compile(
    r"(^|[\W_])(original|wavelet|log[\W_]sigma|square|logarithm|exponential|gradient|lbp).{0,24}?"
    r"[\W_](shape|shape2d|firstorder|gl[a-z]{1,3}m|ng[a-z]{2}m)[\W_]",
    re.IGNORECASE,
)
_BOOKKEEPING = re.compile(
    r"(.*[\W_])?(id|uid|idx|no|nr|label|class|target|date)"
    r"|(study|series|exam|accession|record|image|mask|row|serial)[\W_]?(id|uid|name|number|index|value)?"
    r"|#|index|level_0|number|fold|split|set|group|cohort|reader|rater|site|center|centre",
    re.IGNORECASE,
)


def role_of(name: str) -> Role | None:
    """The role that a column of this name usually has. A column without a name is an identifier."""
    match = _ROLE.fullmatch("" if is_unnamed(name) else _LEGEND.sub("", name_key(name)))
    return _ROLES[str(match.lastgroup)] if match else None


def is_mask_value(name: str) -> bool:
    """Whether, in a table that lists nodes but not their features, a column of this name picks a mask's segment."""
    return re.fullmatch("(mask|label)?value|labelid|(mask|segment|roi|ln|node)label", name_key(name)) is not None


def is_unnamed(name: str) -> bool:
    """Whether the column has no name, or one that pandas or R made up for it."""
    return re.fullmatch(r"|unnamed: ?\d+(\.\d+)?|\.\.\.\d+", name, re.IGNORECASE) is not None


def is_diagnostic(name: str) -> bool:
    """Whether this is one of pyradiomics' ``diagnostics_*`` or ``general_info_*`` columns."""
    return _DIAGNOSTICS.search(name) is not None


def holds_settings(name: str) -> bool:
    """Whether this is the column in which pyradiomics states its settings."""
    return name_key(name).endswith("diagnosticsconfigurationsettings")


def is_pyradiomics(name: str) -> bool:
    """Whether this is a feature name of pyradiomics, with or without a prefix: ``ADC_original_glcm_Idm``."""
    return _PYRADIOMICS.search(name) is not None and not is_diagnostic(name)


def is_bookkeeping(name: str) -> bool:
    """Whether whole numbers under this name identify or sort rows: ``study_id``, ``ln_label``, ``fold``."""
    return _BOOKKEEPING.fullmatch(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)) is not None
