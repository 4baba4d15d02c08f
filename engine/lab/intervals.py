"""A mean with its 95% confidence interval, by Student's t."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean, stdev

# Two-sided 95% points for 1 to 10 degrees of freedom. Past that, the series below is within 0.2%.
_T = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228)


def mean_and_margin(values: Sequence[float]) -> tuple[float, float | None]:
    """One value has no margin."""
    freedom = len(values) - 1
    if not freedom:
        return values[0], None
    t = _T[freedom - 1] if freedom <= len(_T) else 1.96 + 2.372 / freedom + 2.823 / freedom**2
    return fmean(values), t * stdev(values) / sqrt(len(values))
