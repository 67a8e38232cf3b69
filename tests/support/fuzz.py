"""Which seeds a fuzz test tries. fuzz.h is the same for C."""

import os


def seeds(quick):
    """The first `quick` seeds, or with ISOMARCH_FUZZ=N, the N times as many that follow them."""
    times = int(os.environ.get("ISOMARCH_FUZZ", "0"))
    return range(quick, quick * (1 + times)) if times else range(quick)
