"""Small models for the tests of signatures."""

from dataclasses import replace

import lnfs
from support.cohorts import node_table

TWO = ("benign", "malignant")


def extracted(table, **settings):
    """``table`` as if it had been extracted with these settings."""
    record = {"engine": "builtin", "settings": lnfs.ExtractionSettings(**settings).to_json(), "versions": {}}
    return replace(table, extraction=record)


def training(**options):
    return extracted(node_table(**{"classes": TWO, "patients": 20} | options))


def new_nodes(**options):
    return training(**{"seed": 1} | options)


def quick_fit(table=None, selector="SDA4", **options):
    return lnfs.fit(training() if table is None else table, selector, **{"repeats": 2, "jobs": 1} | options)


def with_value(table, rows, name, value):
    values = table.values.copy()
    values[rows, table.names.index(name)] = value
    return replace(table, values=values)
