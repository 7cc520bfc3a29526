"""The LAPACK routines that the package uses. They are apart from `special`, as they are slow to import.

A browser has no scipy, so each name here needs a namesake in `stand_ins/lapack.py`.
"""

import sys

if sys.platform == "emscripten":
    from xl_intervals.core.stand_ins.lapack import *  # noqa: F403
else:
    from scipy.linalg.lapack import dpbtrf, dpotrf, dpttrs, dtbtrs, dtrtri

__all__ = ["dpbtrf", "dpotrf", "dpttrs", "dtbtrs", "dtrtri"]
