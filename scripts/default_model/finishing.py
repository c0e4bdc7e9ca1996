"""What is fitted after the last stage, on words that no stage has taught."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from detection.calibration import fit_slope
from detection.encoders.base import Vectors
from detection.layers import CodeModel, Margins
from detection.meanings import EVIDENCE, MeaningLayer
from detection.naming import Namer
from detection.training import Embedded, Settings, fit_code
from detection.tuning import Lesson
from lexicons import progress
from scripts.default_model.fitting import embedded
from scripts.default_model.general_layer import general_layer
from scripts.default_model.meaning_layer import Read, fit_weights, questions
from scripts.default_model.senses import Sense

# How much each kind of held-out lesson counts: a row in the general layer, and the whole kind in the meaning layer.
_IN_GENERAL_LAYER = {"forums": 1.0, "whistles": 1.0, "planted": 4.0, "plain": 0.5}
_IN_MEANING_LAYER = {"forums": 1.0, "whistles": 0.6, "planted": 0.5, "slang": 0.6, "dictionary": 0.4}
# Of regular uses that are asked about another word's meaning.
_STRANGER_WEIGHT = 0.05
_FOLDS, _WORDS_CHECKED_ONE_IN = 3, 5
_SURE_OF_STANCE = 0.8


def general_layers(
    heads: Vectors, lessons: Mapping[str, Sequence[Lesson]], vectors: Mapping[str, Vectors], start: CodeModel
) -> tuple[CodeModel, dict[str, Margins]]:
    """The layer, and log-odds as it would give them to new words: what builds on it must not trust it too far."""
    rows = embedded(
        [one for kind in _IN_GENERAL_LAYER for one in lessons[kind]], np.vstack([vectors[k] for k in _IN_GENERAL_LAYER])
    )
    weights = np.array([say * one.weight for kind, say in _IN_GENERAL_LAYER.items() for one in lessons[kind]], "f")

    def folds(words: Sequence[str]) -> Margins:
        return np.array([zlib.adler32(word.encode()) % _FOLDS for word in words])

    margins, by_losses = {kind: np.zeros(len(own)) for kind, own in lessons.items()}, np.zeros(len(rows.coded))
    for fold in range(_FOLDS):
        kept = folds(rows.words) != fold
        code = general_layer(heads, rows[kept], weights[kept], vectors["plain"], start)
        for kind, own in lessons.items():
            left_out = folds([one.use.term for one in own]) == fold
            margins[kind][left_out] = code.log_odds(vectors[kind][left_out])
        by_losses[~kept] = _by_codes_losses(rows[kept]).log_odds(rows.vectors[~kept])
    every = np.concatenate([margins[kind] for kind in _IN_GENERAL_LAYER])
    for name, scores in (("regression", every), ("CODE's losses", by_losses)):
        progress.note(f"AUC of the general layer on held-out words, by {name}: {roc_auc_score(rows.coded, scores):.3f}")
    # The verdict is set by false alarms, and not midway between the classes. That must not flatten the slope.
    slope = fit_slope(every - (every[rows.coded].mean() + every[~rows.coded].mean()) / 2, rows.coded)
    code = general_layer(heads, rows, weights, vectors["plain"], start)
    return replace(code, general=replace(code.general, calibration=slope)), {k: slope * v for k, v in margins.items()}


def _by_codes_losses(rows: Embedded) -> CodeModel:
    """As `train` fits a general layer. It is only measured, for the model card."""
    checked = np.array([zlib.crc32(word.encode()) % _WORDS_CHECKED_ONE_IN == 0 for word in rows.words])
    return fit_code(rows[~checked], rows[checked], Settings(fewest_rows=None))


def weighed(
    layer: MeaningLayer, code: CodeModel, read: Mapping[str, Read], lines: Mapping[str, Vectors]
) -> MeaningLayer:
    """`layer`, with its weights fitted."""
    own = [
        questions(layer, code, read[kind], lines, weight) for kind, weight in _IN_MEANING_LAYER.items() if kind in read
    ]
    strangers = [
        questions(layer, code, read[asked], lines, _STRANGER_WEIGHT, coded_meanings(read[kind].lessons))
        for kind in ("forums", "slang")
        for asked in sorted(read.keys() & {"forums", "plain", "slang"})
    ]
    weights = fit_weights(own, strangers, own[0].evidence.shape[1])
    return replace(layer, weights=weights, passage_weights=fit_weights(own, strangers, EVIDENCE.index("use")))


def coded_meanings(lessons: Sequence[Lesson]) -> list[str]:
    return sorted(
        {line for one in lessons if isinstance(one, Sense) for line in (one.right if one.coded else one.wrong)}
    )


def stance_namer(head: Vectors, lessons: Sequence[Lesson], vectors: Vectors) -> Namer:
    """The head that learnt stances beside the adapters, calibrated."""
    fitted = LogisticRegression().fit(vectors @ head[:-1, None], [one.coded for one in lessons])
    weight, bias = fitted.coef_[0, 0] * head[:-1], fitted.intercept_[0]
    parts = np.stack([0 * weight, weight]), np.array([0, bias])
    return Namer(("meant", "mentioned"), parts[0].astype(np.float32), parts[1].astype(np.float32), _SURE_OF_STANCE)
