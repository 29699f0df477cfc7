"""pyradiomics' own spelling of its feature names, which R, spreadsheets and databases change."""

import re

from lnfs.radiomics.catalogue import FEATURES
from lnfs.tables.words import name_key

_FEATURES = {name_key(f"{group}_{name}"): f"{group}_{name}" for group in FEATURES for name in FEATURES[group]}
_NAME = re.compile(
    r"(?P<prefix>.*[\W_])??(?:(?P<plain>original|square|squareroot|logarithm|exponential|gradient)"
    r"|wavelet(?P<level>\d*)[\W_](?P<bands>[lh]{2,3})|log[\W_]sigma[\W_](?P<sigma>\d+([\W_]\d+)?)[\W_]mm[\W_]3d)"
    r"[\W_](?P<feature>.+)",
    re.IGNORECASE,
)


def usual_spelling(name: str) -> str:
    """``wavelet-LLH_glcm_Idm`` for ``WAVELET.LLH GLCM IDM``. A name that is not pyradiomics' comes back as it is."""
    match = _NAME.fullmatch(name)
    if match is None or (feature := _FEATURES.get(name_key(match["feature"]))) is None:
        return name
    if match["bands"]:
        image = f"wavelet{match['level']}-{match['bands'].upper()}"
    elif match["sigma"]:
        sigma = re.sub(r"\D", "-", match["sigma"])
        image = f"log-sigma-{sigma}-mm-3D"
    else:
        image = match["plain"].lower()
    return f"{match['prefix'] or ''}{image}_{feature}"
