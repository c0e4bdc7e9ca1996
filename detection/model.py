"""An encoder and a CODE model, which together judge uses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from detection.encoders.base import Encoder, Vectors
from detection.encoders.quantised import Positions, QuantisedTransformer
from detection.layers import CodeModel, Margins, layer_key, probability
from detection.marks import MarkedLayer, MarkWeights
from detection.meanings import Meanings
from detection.naming import Namer
from detection.shortcut import Exit
from lexicons.types import LabelledUse, Use

# Above it the coded anchor is the nearer one.
THRESHOLD = 0.5
# Each word tried costs a pass of the encoder.
_EXPLAINED_WORDS_A_SIDE = 12
_WORDS_SHOWN = 5
_SMALLEST_SHOWN_CHANGE = 0.001
# The latest are kept. Fitting takes time with the cube of their number, and so many are better given to `train`.
_MOST_MARKS_A_WORD = 400


@dataclass(frozen=True, slots=True)
class Judgement:
    score: float
    layer: str
    """`general`; `specific`, for a word that the model has a trained layer for; or `marks`."""
    target: str = ""
    """What the use points at if it is coded. Empty when the model is unsure."""
    explanation: tuple[tuple[str, float], ...] = ()
    """On request: see `Model.explain`."""
    meaning: str = ""
    """The one that the score is of."""
    stance: str = ""
    """If it is coded: `meant`, or `mentioned` where the post quotes, explains or condemns it. Empty when unsure."""


class Encoded(NamedTuple):
    to_judge: Vectors
    """For a use that left the encoder early, a guess."""
    whole: Vectors
    """The encoder's own, if they were asked for."""
    left: frozenset[int] = frozenset()
    """The positions of the guesses."""


@dataclass(frozen=True)
class Model:
    encoder: Encoder
    code: CodeModel
    identity: str = ""
    """Changes whenever a score could."""
    targets: Namer | None = None
    mark_weights: MarkWeights | None = None
    """None for a model that takes no marks."""
    meanings: Meanings | None = None
    """None for a model that takes no meanings."""
    stances: Namer | None = None
    exits: tuple[Exit, ...] = ()
    _mark_vectors: dict[Use, Vectors] = field(default_factory=dict, init=False, repr=False, compare=False)
    _marked: dict[str, "_Marked"] = field(default_factory=dict, init=False, repr=False, compare=False)

    def judge(self, uses: Sequence[Use], marks: Sequence[LabelledUse] = ()) -> list[Judgement]:
        """A use with a meaning is asked whether it has that one. `marks` correct the scores of their own terms."""
        return self.judge_vectors(uses, self.encode(uses, marks), marks)

    def encode(self, uses: Sequence[Use], marks: Sequence[LabelledUse] = (), *, whole: bool = False) -> Encoded:
        """Plainly regular uses leave the encoder early. With `whole` they go on, but are judged as if they had left."""
        if not (self.exits and isinstance(self.encoder, QuantisedTransformer)):
            vectors = self.encoder.encode(uses)
            return Encoded(vectors, vectors)
        # The exits know only the general layer.
        marked = {mark.use.term for mark in marks}
        may_leave = np.array([use.term not in marked and not self._is_trained(use.term) for use in uses], dtype=bool)
        guesses: dict[int, Vectors] = {}

        def look(way_out: Exit, rows: Positions, views: Vectors) -> NDArray[np.bool_]:
            guessed = way_out.guess.transform(views)
            leaving = may_leave[rows] & (self.code.log_odds(guessed) < way_out.bar)
            if self.meanings and (told := [at for at in np.flatnonzero(leaving) if uses[rows[at]].meaning.strip()]):
                own, asked = guessed[told], [uses[at] for at in rows[told]]
                glance = self.meanings.at_a_glance(asked, self.code.log_odds(own), self.code.standardise(own))
                leaving[told] = glance < way_out.told_bar
            may_leave[rows[leaving]] = False
            guesses.update(zip(rows[leaving].tolist(), guessed[leaving], strict=True))
            return np.asarray(~leaving | whole)

        vectors = self.encoder.encode(uses, [(one.depth, partial(look, one)) for one in self.exits])
        to_judge = vectors.copy()
        for at, guess in guesses.items():
            to_judge[at] = guess
        return Encoded(to_judge, vectors if whole else to_judge, frozenset(guesses))

    def judge_vectors(
        self, uses: Sequence[Use], encoded: Encoded, marks: Sequence[LabelledUse] = ()
    ) -> list[Judgement]:
        """`judge`, for uses that are encoded already."""
        vectors = encoded.to_judge
        terms, log_odds = [use.term for use in uses], self._log_odds(uses, vectors)
        layers = np.array(["specific" if self._is_trained(term) else "general" for term in terms], object)
        for term in {mark.use.term for mark in marks}.intersection(terms):
            own = tuple(mark for mark in marks if mark.use.term == term)[-_MOST_MARKS_A_WORD:]
            if layer := self._marked_layer(term, own):
                rows = np.array(terms, object) == term
                log_odds[rows] += layer.corrections(self.code.standardise(vectors[rows]))
                layers[rows] = "marks"
        targets, stances = (one.name(vectors) if one else [""] * len(uses) for one in (self.targets, self.stances))
        for at in encoded.left:
            targets[at] = stances[at] = ""
        return [
            Judgement(score, layer, target, stance=stance)
            for score, layer, target, stance in zip(
                probability(log_odds).tolist(), layers, targets, stances, strict=True
            )
        ]

    def explain(self, use: Use, marks: Sequence[LabelledUse] = ()) -> list[tuple[str, float]]:
        """The nearby words whose removal changes the score most. A positive figure pushed it towards coded."""
        words = list(re.finditer(r"\S+", use.text))
        nearby = [word for word in words if word.end() <= use.start][-_EXPLAINED_WORDS_A_SIDE:]
        nearby += [word for word in words if word.start() >= use.end][:_EXPLAINED_WORDS_A_SIDE]
        whole, *without = self.judge([use, *(_remove(use, *word.span()) for word in nearby)], marks)
        changes = [(word[0], whole.score - rest.score) for word, rest in zip(nearby, without, strict=True)]
        changes = [change for change in changes if abs(change[1]) >= _SMALLEST_SHOWN_CHANGE]
        return sorted(changes, key=lambda change: -abs(change[1]))[:_WORDS_SHOWN]

    def _is_trained(self, term: str) -> bool:
        return bool(self.code.specific) and layer_key(term) in self.code.specific

    def _log_odds(self, uses: Sequence[Use], vectors: Vectors) -> Margins:
        log_odds = self.code.log_odds(vectors, [use.term for use in uses] if self.code.specific else None)
        # A specific layer has learnt its word's meaning from examples, which say more than a line does.
        told = [at for at, use in enumerate(uses) if use.meaning.strip() and not self._is_trained(use.term)]
        if self.meanings and told:
            standard = self.code.standardise(vectors[told])
            log_odds[told] = self.meanings.log_odds([uses[at] for at in told], log_odds[told], standard)
        return log_odds

    def _marked_layer(self, term: str, marks: tuple[LabelledUse, ...]) -> MarkedLayer | None:
        """It is fitted again only when the term's marks change."""
        if self.mark_weights is None:
            return None
        if (known := self._marked.get(term)) and known.marks == marks:
            return known.layer
        new = [mark.use for mark in marks if mark.use not in self._mark_vectors]
        self._mark_vectors.update(zip(new, self.encoder.encode(new), strict=True))
        vectors = np.stack([self._mark_vectors[mark.use] for mark in marks])
        log_odds, coded = (
            self._log_odds([mark.use for mark in marks], vectors),
            np.array([mark.coded for mark in marks]),
        )
        # A trained word keeps its scores for as long as they bear out every mark.
        is_learnt = self._is_trained(term) and ((log_odds >= 0) == coded).all()
        layer = (
            None if is_learnt else MarkedLayer.fit(self.code.standardise(vectors), log_odds, coded, self.mark_weights)
        )
        self._marked[term] = _Marked(marks, layer)
        return layer


class _Marked(NamedTuple):
    marks: tuple[LabelledUse, ...]
    layer: MarkedLayer | None


def _remove(use: Use, start: int, end: int) -> Use:
    shift = end - start if end <= use.start else 0
    return replace(use, text=use.text[:start] + use.text[end:], start=use.start - shift, end=use.end - shift)
