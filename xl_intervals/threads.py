"""How many processor cores numpy's linear algebra may use, in the processes that are ours."""

import os


def use_one_core() -> None:
    """Call this before numpy is imported. Our matrices are small, and threads that wait for a core which the
    spreadsheet is using make a forecast several times slower."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
