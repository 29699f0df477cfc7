"""Tasks for the tests of worker pools."""

import os

from threadpoolctl import threadpool_info


def square_or_die(number, marker, always):
    """Task 3 ends its process: always, or only until it has left its marker."""
    if number == 3 and (always or not marker.exists()):
        marker.touch()
        os._exit(1)
    return number**2


def blas_threads():
    return max(pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"])
