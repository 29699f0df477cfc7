"""The segment tag that holds a node's class, patient and scan in ``.seg.nrrd`` and ``.mrb`` files."""

import json
from dataclasses import dataclass

from lnfs.errors import InputError

TAG_KEY = "LNFeatureSelection"
TAG_VERSION = 1


@dataclass(frozen=True)
class NodeTag:
    """What a segment knows about itself. Empty text means not set."""

    node_class: str = ""
    patient: str = ""
    scan: str = ""

    def encode(self) -> str:
        """The tag's value: ASCII JSON without ``|``, where Slicer would cut it."""
        content = {"version": TAG_VERSION, "class": self.node_class, "patient": self.patient, "scan": self.scan}
        return json.dumps(content).replace("|", r"\u007c")

    @classmethod
    def decode(cls, value: str, place: str) -> "NodeTag":
        """Read a tag's value; ``place`` names the file and segment in messages."""
        if not value:
            return cls()
        try:
            content = json.loads(value)
            if type(content["version"]) is not int or content["version"] < 1:
                raise TypeError
            newer = content["version"] > TAG_VERSION
            texts = [] if newer else [content[key] for key in ("class", "patient", "scan")]
            "".join(texts).encode()  # fails on all but text that can be written to a file
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise InputError(f"{place}: the {TAG_KEY} tag is damaged: {value[:80]!r}.") from error
        if newer:
            raise InputError(f"{place}: labelled by a newer LNFeatureSelection. Update it to read this class.")
        return cls(*texts)
