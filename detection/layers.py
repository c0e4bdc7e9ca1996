"""A trained CODE model's layers and its decision rule, in numpy, so that detecting needs no torch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from detection.encoders.base import Vectors
from lexicons.terms import normalise, singular

Margins = NDArray[np.float64]


def row_by_row(vectors: Vectors, weight: Vectors) -> Vectors:
    """`vectors @ weight.T`, as single dot products.

    A matrix product rounds differently as the batch changes, and wakes threads that then spin on the encoder's cores.
    """
    return np.asarray(np.vecdot(vectors[:, None], weight))


@dataclass(frozen=True)
class Network:
    """With one hidden layer."""

    hidden_weight: Vectors
    hidden_bias: Vectors
    output_weight: Vectors
    output_bias: Vectors

    def transform(self, vectors: Vectors) -> Vectors:
        hidden = np.maximum(row_by_row(vectors, self.hidden_weight) + self.hidden_bias, 0)
        return row_by_row(hidden, self.output_weight) + self.output_bias


@dataclass(frozen=True)
class Layer(Network):
    """A network of CODE (equations 2 and 7), and its regular and coded anchors."""

    anchors: Vectors
    calibration: float = 1.0
    """The log-odds of a coded use for each unit of margin."""

    def margins(self, points: Vectors) -> Margins:
        """How much nearer each transformed point is to the coded anchor than to the regular one."""
        regular, coded = (np.linalg.norm(points - anchor, axis=1).astype(np.float64) for anchor in self.anchors)
        margins: Margins = regular - coded
        return margins


@dataclass(frozen=True)
class CodeModel:
    """`centre` and `spread` standardise the encoder's vectors. `specific` is keyed by `layer_key`."""

    centre: Vectors
    spread: Vectors
    general: Layer
    specific: Mapping[str, Layer] = field(default_factory=dict)

    def standardise(self, vectors: Vectors) -> Vectors:
        return (vectors - self.centre) / self.spread

    def general_points(self, vectors: Vectors) -> Vectors:
        return self.general.transform(self.standardise(vectors))

    def scores(self, vectors: Vectors, words: Sequence[str] | None = None) -> NDArray[np.float64]:
        """From 0 to 1, and above 0.5 just when the coded anchor is nearer. Without `words`, the general layer's."""
        return probability(self.log_odds(vectors, words))

    def log_odds(self, vectors: Vectors, words: Sequence[str] | None = None) -> Margins:
        points = self.general_points(vectors)
        log_odds = self.general.calibration * self.general.margins(points)
        keys = np.array([layer_key(word) for word in words or ()], dtype=object)
        for key in self.specific.keys() & set(keys):
            layer, rows = self.specific[key], keys == key
            log_odds[rows] = layer.calibration * layer.margins(layer.transform(points[rows]))
        return log_odds


def probability(log_odds: Margins) -> NDArray[np.float64]:
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2)


def layer_key(word: str) -> str:
    """`Skypes` and `#skype` share the layer of `skype`. Stored models have these keys, so they must not change."""
    return singular(normalise(word.lstrip("#") or word))
