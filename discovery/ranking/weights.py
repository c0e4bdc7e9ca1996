"""How signals add up to a term's chances.

A term is wanted if it is more than a plain word and a word for the seed's target, or if it wears the seed's disguise.
Each of those is a logistic model over a few signals. `python -m scripts.discovery_weights` fits them.
"""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from discovery.index.arrays import Doubles, Floats

FILE = Path(__file__).with_name("weights.json")
BASE = "base"
SLANG, TARGET, DISGUISE, UNUSUAL = "slang", "same target", "same disguise", "unusual"
NAMING, COUNTED, READ = "naming", "counted", "read"

Signals = dict[str, Floats | Doubles]
"""By name, a value for each term."""
Weights = Mapping[str, Mapping[str, float]]
"""By question, and then by signal."""


@cache
def shipped_weights() -> Mapping[str, Weights]:
    """The models that find plain names, that rank terms by counts, and that rank those which the detector read."""
    weights: dict[str, Weights] = json.loads(FILE.read_bytes())
    return weights


def weighted(signals: Signals, weights: Mapping[str, float]) -> Doubles:
    """Log-odds."""
    total = np.full(len(next(iter(signals.values()))), weights.get(BASE, 0.0), np.float64)
    for name, values in signals.items():
        total += weights.get(name, 0.0) * values
    return total


def overall(chances: Mapping[str, Doubles]) -> Doubles:
    own = chances[SLANG] * chances[TARGET if TARGET in chances else UNUSUAL]
    return np.asarray(own + (1 - own) * chances.get(DISGUISE, 0))
