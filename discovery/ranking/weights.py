"""The one model by which signals add up to a term's odds.

    log-odds = the word + either(same target, same disguise)

Each part is a weighted sum of signals. `python -m scripts.discovery_weights` fits the weights.
"""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from discovery.index.arrays import Doubles, Floats

FILE = Path(__file__).with_name("weights.json")
WORD, TARGET, DISGUISE = "word", "same target", "same disguise"
PARTS = {
    WORD: ("overused", "likely_sort"),
    TARGET: ("used_like_the_target", "said_with_target", "spelt_alike", "coded_for_target"),
    DISGUISE: ("in_a_names_place", "reads_like_the_seed"),
}
NAMING = "naming"

Signals = dict[str, Floats | Doubles]
"""By name, a value for each term."""
Weights = Mapping[str, float]
"""By signal. A part's own name has its base."""


@cache
def shipped_weights() -> Mapping[str, Weights]:
    """Those for `NAMING` a target, and those of each `stage`."""
    weights: dict[str, Weights] = json.loads(FILE.read_bytes())
    return weights


def stage(*, seeded: bool, read: bool) -> str:
    return f"{'seed' if seeded else 'no seed'}, {'read' if read else 'counted'}"


def weighted(signals: Signals, weights: Weights) -> Doubles:
    return np.asarray(sum(weights.get(name, 0.0) * values for name, values in signals.items()), np.float64)


def parts_of_odds(signals: Signals, weights: Weights) -> dict[str, Doubles]:
    """With no seed there is nothing to be like, and every signal is of the word."""
    parts = PARTS if TARGET in weights else {WORD: tuple(signals)}
    return {
        part: weights[part] + weighted({name: signals[name] for name in names if name in signals}, weights)
        for part, names in parts.items()
    }


def log_odds(parts: Mapping[str, Doubles]) -> Doubles:
    return np.asarray(parts[WORD] + (np.logaddexp(parts[TARGET], parts[DISGUISE]) if TARGET in parts else 0))
