"""From "has this use a hidden sense?" to "has it this meaning?".

A sentence encoder reads each meaning once. The general layer's log-odds are then weighed together with two likenesses
to the meaning: that of the use itself, which the adapters learnt to place near its meaning, and that of the passage.
A meaning also says that the word has a coded sense, so how suspect the word looks anywhere stops being evidence: the
`contrast` is a reading that learnt only what sets one word's two senses apart.

The weights go by the kind of meaning. The general layer knows hate and drugs, so it counts for less with a meaning from
another domain, and a vague meaning leaves it as it is.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from detection.encoders.base import Vectors
from detection.encoders.sentences import SentenceEncoder
from detection.layers import Margins, row_by_row
from detection.naming import Namer
from lexicons.types import Use

KINDS = HOME, OTHER, VAGUE = "hate or drugs", "another domain", "vague"
EVIDENCE = ("constant", "general layer", "passage", "use", "slang", "contrast")
# A `doubt` that every use is within. With no `pointing`, only the passage can show a meaning.
ALWAYS = 100.0
# Several times the lexicon.
_MEANINGS_KEPT = 20_000


@dataclass(frozen=True)
class MeaningLayer:
    encoder: Mapping[str, Any]
    """The sentence encoder's description."""
    centres: Vectors
    """Its vectors of the usual meaning and of the usual passage, which say nothing."""
    kinds: Namer
    weights: Vectors
    """Of the `EVIDENCE`, for each kind of meaning."""
    passage_weights: Vectors
    """The same, where there is no `pointing`."""
    doubt: float
    """A passage is read only if the log-odds without it are nearer to 0 than this."""
    pointing: Vectors | None = None
    """From a use's standardised vector to its meaning's vector. Further rows give the rest of the `EVIDENCE`."""

    def for_new_layer(self) -> "MeaningLayer":
        """For a general layer that a user has trained, which knows their domain as the shipped one knows its own."""
        own = [KINDS.index(HOME if kind == OTHER else kind) for kind in KINDS]
        weights, passage_weights = self.weights[own], self.passage_weights[own]
        return replace(self, weights=weights, passage_weights=passage_weights, doubt=ALWAYS, pointing=None)

    def centred(self, meanings: Vectors) -> Vectors:
        return _unit(meanings - self.centres[0])

    def evidence(self, log_odds: Margins, standard: Vectors, meanings: Vectors, passages: Vectors) -> Margins:
        """A row for each use, and the columns of `EVIDENCE`. `meanings` are `centred`."""
        columns = [np.ones(len(log_odds)), log_odds, ((passages - self.centres[1]) * meanings).sum(axis=1)]
        if self.pointing is not None:
            place, readings = np.hsplit(row_by_row(standard, self.pointing), [meanings.shape[1]])
            columns += [(_unit(place) * meanings).sum(axis=1), *readings.T]
        return np.column_stack(columns)

    def log_odds(self, log_odds: Margins, standard: Vectors, meanings: Vectors, passages: Vectors) -> Margins:
        weights = self.passage_weights if self.pointing is None else self.weights
        own = row_by_row(self.kinds.chances(meanings), weights.T)
        return np.asarray((own * self.evidence(log_odds, standard, meanings, passages)).sum(axis=1))


class Meanings:
    """A meaning layer at work. Its sentence encoder is opened when the first meaning comes. Threads may share one."""

    def __init__(self, layer: MeaningLayer, open_sentences: Callable[[], SentenceEncoder]) -> None:
        self.layer, self._open_sentences = layer, open_sentences
        self._vector = lru_cache(_MEANINGS_KEPT)(lambda meaning: layer.centred(self.sentences.lines([meaning]))[0])

    @cached_property
    def sentences(self) -> SentenceEncoder:
        return self._open_sentences()

    def vectors(self, uses: Sequence[Use]) -> Vectors:
        return np.stack([self._vector(use.meaning) for use in uses])

    def at_a_glance(self, uses: Sequence[Use], log_odds: Margins, standard: Vectors) -> Margins:
        """Without reading the passages. Each of `uses` has a meaning."""
        return self.layer.log_odds(log_odds, standard, self.vectors(uses), self.layer.centres[1:])

    def log_odds(self, uses: Sequence[Use], log_odds: Margins, standard: Vectors) -> Margins:
        weighed = self.at_a_glance(uses, log_odds, standard)
        if rows := np.flatnonzero(np.abs(weighed) < self.layer.doubt).tolist():
            doubtful = [uses[at] for at in rows]
            passages = self.sentences.passages(doubtful)
            weighed[rows] = self.layer.log_odds(log_odds[rows], standard[rows], self.vectors(doubtful), passages)
        return weighed


def _unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9))
