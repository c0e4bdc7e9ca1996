"""Turning margins into probabilities.

Only a slope is fitted. An offset would move the verdict away from CODE's rule of the nearer anchor. The two classes
weigh the same, so a score is the probability of a coded use where coded and regular uses are equally common.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar

from detection.layers import Margins

_SLOPE_BOUNDS = (0.01, 30.0)


def fit_slope(margins: Margins, coded: NDArray[np.bool_]) -> float:
    class_sizes = np.where(coded, coded.sum(), (~coded).sum())
    # Platt's soft targets keep a small, cleanly split sample from claiming certainty.
    targets = (class_sizes + 1) / (class_sizes + 2)
    towards_truth = np.where(coded, margins, -margins)

    def log_loss(slope: float) -> float:
        right, wrong = np.logaddexp(0, -slope * towards_truth), np.logaddexp(0, slope * towards_truth)
        return float(np.sum((targets * right + (1 - targets) * wrong) / class_sizes))

    return float(minimize_scalar(log_loss, bounds=_SLOPE_BOUNDS, method="bounded").x)
