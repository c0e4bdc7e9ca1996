"""CODE's general layer for a shipped model.

Trained from random weights by CODE's losses, the layer ends behind the heads that were tuned with the adapters (see the
model card). So its first output is set to a regression over those heads, and the anchors differ mainly there. Its
other outputs are random features, which specific layers read, and which keep scores beyond the anchors in order.
"""

from dataclasses import replace

import numpy as np
from scipy.optimize import brentq
from sklearn.linear_model import LogisticRegression

from detection.encoders.base import Vectors
from detection.layers import CodeModel, Layer
from detection.training import Embedded, Settings

# How little the regression holds back the heads, and the vectors' single dimensions.
_HEAD_FREEDOM, _VECTOR_FREEDOM = 3, 0.01
_RANDOM_FEATURE_SIZE = 0.25
# A margin hardly grows beyond an anchor. With anchors at the classes' means, sure uses would score like likely ones.
_ANCHOR_REACH = 3
# Of the control's plain nouns in the imageboard.
_CONTROL_RATE = 0.045


def general_layer(
    heads: Vectors, rows: Embedded, weights: Vectors, plain: Vectors, start: CodeModel | None = None
) -> CodeModel:
    """`rows` are of words that the heads have not seen. The anchors are placed by the false alarms on `plain`.

    Vectors are standardised as in `start`, if there is one.
    """
    centre = start.centre if start else rows.vectors.mean(axis=0)
    spread = start.spread if start else rows.vectors.std(axis=0) + np.float32(1e-3)
    standard, directions = (rows.vectors - centre) / spread, heads[:, :-1] * spread * _HEAD_FREEDOM
    features = np.hstack([standard @ directions.T, standard * _VECTOR_FREEDOM])
    fitted = LogisticRegression(max_iter=500).fit(features, rows.coded, sample_weight=weights).coef_[0]
    layer = _network(fitted[: len(heads)] @ directions + fitted[len(heads) :] * _VECTOR_FREEDOM)
    anchors = layer.transform(np.stack([standard[rows.coded == coded].mean(axis=0) for coded in (False, True)]))
    anchors[:, 0] = anchors[:, 0].mean() + _ANCHOR_REACH * (anchors[:, 0] - anchors[:, 0].mean())
    points = layer.transform(np.asarray((plain - centre) / spread))

    def moved(shift: float) -> Layer:
        return replace(layer, anchors=(anchors + shift * np.eye(1, anchors.shape[1])).astype(np.float32))

    shift = brentq(lambda shift: np.quantile(moved(shift).margins(points), 1 - _CONTROL_RATE), -20, 20)
    return CodeModel(centre, spread, moved(shift))


def _network(direction: Vectors) -> Layer:
    chance, width = np.random.default_rng(0), Settings().general_width
    hidden = chance.normal(0, len(direction) ** -0.5, (width, len(direction))).astype(np.float32)
    output = chance.normal(0, _RANDOM_FEATURE_SIZE * width**-0.5, (width, width)).astype(np.float32)
    # Two rectified units carry one linear score.
    hidden[:2], output[0], output[:, :2] = (direction, -direction), 0, 0
    output[0, :2] = 1, -1
    zeros = np.zeros(width, dtype=np.float32)
    return Layer(hidden, zeros, output, zeros, np.stack([zeros, zeros]))
