"""The second stage: the detector's encoder reads the shortlist, under a general layer fitted to this corpus.

The layer learns the seeds' uses against other nouns' uses and against the shortlist itself. Most shortlisted terms
merely share the seeds' topic, so they teach it to look past the topic. No term is scored by a layer that saw it:
the shortlist is halved, and each half is scored by the layer that learnt from the other.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from discovery.context.corpus import Flags, Floats, Ints
from discovery.context.index import Index
from discovery.context.needs import FitScorer, Reader, Scorer
from discovery.context.samples import Judged, Look, choose_rows, judge_terms
from discovery.context.seeds import Found, SeedUses
from discovery.context.slots import unit
from discovery.context.weak_labels import weak_labels

# Every shortlisted term gets the first look, and the best of them the second.
_FIRST_LOOK, _SECOND_LOOK = Look(2, 3), Look(16, 5)
_SECOND_LOOK_TERMS = 60
# Every listed term needs enough random uses for a coded share.
_LISTED_LOOK = Look(6, 3)
# Uses of each sort that the layer learns from: a few seconds of reading.
_ADAPTING_USES = 180
# What a term gains when its most coded uses read as certain. A layer with only the seeds to go by earns less trust.
_WEIGHT_IN_KNOWN_DOMAIN, _WEIGHT_ELSEWHERE = 10.0, 5.0
# A term goes by this many of its most coded uses, so that its regular uses do not count against it.
_TELLING_USES = 3
# Slots are noisier than scores, so their mean takes more uses.
_TELLING_SLOTS = 5


@dataclass(frozen=True)
class CloseReading:
    best: Ints
    scores: Floats
    judged: dict[int, Judged]


def read_closely(
    index: Index,
    shortlist: Ints,
    scores: Floats,
    *,
    top: int,
    seeds: SeedUses,
    rejected: Found,
    likelihood: Floats,
    borrowed: Flags,
    reader: Reader,
    fit: FitScorer,
) -> CloseReading:
    """`likelihood` and `borrowed` are over `Index.read_uses`. A borrowed use earns its term nothing."""
    promise = np.where(borrowed, 0, likelihood)
    labelled = weak_labels(index, seeds, rejected, _ADAPTING_USES)
    weak = _Examples(
        reader.encode([row.use for row in labelled]),
        np.array([row.coded for row in labelled]),
        np.array([index.terms.ids.get(row.use.term, -1) for row in labelled]),
    )
    rows = np.concatenate([shortlist[:0], *choose_rows(index, shortlist, _FIRST_LOOK, promise).values()])
    rivals = _Examples(encode_rows(index, rows, reader), np.zeros(len(rows), bool), index.read_uses.owner[rows])

    def pretrained(rows: Ints) -> Floats:
        return reader.scores(encode_rows(index, rows, reader))

    def cross_fitted(examples: _Examples) -> Callable[[Ints], Floats]:
        halves = [examples.without(shortlist[shortlist % 2 == half]).scorer(fit, reader.scores) for half in (0, 1)]

        def score(rows: Ints) -> Floats:
            vectors = encode_rows(index, rows, reader)
            return np.where(index.read_uses.owner[rows] % 2 == 0, *(scorer(vectors) for scorer in halves))

        return score

    adapted = cross_fitted(weak + rivals)

    def rank_rows(rows: Ints) -> Floats:
        both = np.sqrt(adapted(rows) * (pretrained(rows) if seeds.detector_knows else likelihood[rows]))
        return np.where(borrowed[rows], 0, both)

    order, adjusted = shortlist, scores.copy()
    weight = _WEIGHT_IN_KNOWN_DOMAIN if seeds.detector_knows else _WEIGHT_ELSEWHERE
    for look, count in ((_FIRST_LOOK, len(shortlist)), (_SECOND_LOOK, _SECOND_LOOK_TERMS)):
        for term, read in judge_terms(index, order[:count], look, promise, rank_rows).items():
            adjusted[term] = scores[term] + weight * _strength(index, term, read)
        order = shortlist[np.argsort(-adjusted[shortlist], kind="stable")]

    # The rivals hold the real code words too, so layers that learnt against them would understate their shares.
    plain = pretrained if seeds.detector_knows else cross_fitted(weak)

    def evidence(rows: Ints) -> Floats:
        """Layers fitted to so few uses are noisy, and the two stages' layers err in different ways."""
        return plain(rows) if seeds.detector_knows else (plain(rows) + likelihood[rows]) / 2

    best, judged = order[:top], dict[int, Judged]()
    for look, terms in ((_SECOND_LOOK, best[:_SECOND_LOOK_TERMS]), (_LISTED_LOOK, best[_SECOND_LOOK_TERMS:])):
        judged |= judge_terms(index, terms, look, promise, evidence)
    return CloseReading(best, adjusted, judged)


def _strength(index: Index, term: int, read: Judged) -> float:
    """How coded its most coded uses read, less how well its ordinary meaning explains where those uses stand.

    The encoder can take any harmless noun in an angry post for code, but a literal use stands where its word predicts.
    """
    order = np.argsort(-read.scores, kind="stable")
    slots = unit(index.read_slots[read.rows[order[:_TELLING_SLOTS]]].mean(axis=0))
    return float(read.scores[order[:_TELLING_USES]].mean() - slots @ index.profile.ordinary_slots[term])


@dataclass(frozen=True)
class _Examples:
    vectors: Floats
    coded: Flags
    terms: Ints

    def __add__(self, other: "_Examples") -> "_Examples":
        return _Examples(*(np.concatenate([mine, getattr(other, name)]) for name, mine in vars(self).items()))

    def without(self, terms: Ints) -> "_Examples":
        kept = ~np.isin(self.terms, terms)
        return _Examples(self.vectors[kept], self.coded[kept], self.terms[kept])

    def scorer(self, fit: FitScorer, fallback: Scorer) -> Scorer:
        both_classes = self.coded.any() and not self.coded.all()
        return fit(self.vectors[self.coded], self.vectors[~self.coded]) if both_classes else fallback


def encode_rows(index: Index, rows: Ints, reader: Reader) -> Floats:
    return reader.encode(index.read_uses[rows].as_uses(index.corpus, index.terms.names))
