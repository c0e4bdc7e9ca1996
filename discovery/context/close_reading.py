"""The second stage: the detector's encoder reads the shortlist, under a general layer fitted to this corpus.

The layer learns the seeds' uses against other nouns' uses and against the shortlist itself. Most shortlisted terms
merely share the seeds' topic, so they teach it to look past the topic. No term is scored by a layer that saw it:
the shortlist is halved, and each half is scored by the layer that learnt from the other.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from discovery.context.corpus import Floats, Ints
from discovery.context.index import Index
from discovery.context.needs import FitScorer, Reader
from discovery.context.samples import Judged, Look, choose_rows, judge_terms
from discovery.context.seeds import Found, SeedUses
from discovery.context.weak_labels import weak_labels

# Every shortlisted term gets the first look, and the best of them the second.
_FIRST_LOOK, _SECOND_LOOK = Look(2, 3), Look(16, 5)
_SECOND_LOOK_TERMS = 40
# Every listed term needs enough random uses for a coded share.
_LISTED_LOOK = Look(6, 3)
# Uses of each sort that the layer learns from: a few seconds of reading.
_ADAPTING_USES = 180
# What a term gains when all of its uses read as coded, against none.
_WEIGHT = 5.0
_BEST_SHARE = 0.35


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
    reader: Reader,
    fit: FitScorer,
) -> CloseReading:
    score_rows = _fit_in_halves(index, shortlist, seeds, rejected, likelihood, reader, fit)
    judged: dict[int, Judged] = {}
    order, adjusted = shortlist, scores.copy()
    for look, count in ((_FIRST_LOOK, len(shortlist)), (_SECOND_LOOK, _SECOND_LOOK_TERMS)):
        judged |= judge_terms(index, order[:count], look, likelihood, score_rows)
        for term in order[:count].tolist():
            adjusted[term] = scores[term] + _WEIGHT * _strength(judged[term].scores)
        order = shortlist[np.argsort(-adjusted[shortlist], kind="stable")]
    best = order[:top]
    thin = best[np.array([judged[term].random.sum() < _LISTED_LOOK.random for term in best.tolist()], bool)]
    return CloseReading(best, adjusted, judged | judge_terms(index, thin, _LISTED_LOOK, likelihood, score_rows))


def encode_rows(index: Index, rows: Ints, reader: Reader) -> Floats:
    return reader.encode(index.read_uses[rows].as_uses(index.corpus, index.terms.names))


def _strength(scores: Floats) -> float:
    """Halfway between the mean of all uses and that of the most coded ones."""
    most_coded = np.sort(scores)[-int(np.ceil(_BEST_SHARE * len(scores))) :]
    return float(scores.mean() + most_coded.mean()) / 2


def _fit_in_halves(
    index: Index, shortlist: Ints, seeds: SeedUses, rejected: Found, likelihood: Floats, reader: Reader, fit: FitScorer
) -> Callable[[Ints], Floats]:
    labelled = weak_labels(index, seeds, rejected, _ADAPTING_USES)
    vectors, coded = reader.encode([row.use for row in labelled]), np.array([row.coded for row in labelled])
    rows = np.concatenate([shortlist[:0], *choose_rows(index, shortlist, _FIRST_LOOK, likelihood).values()])
    shortlisted, half = encode_rows(index, rows, reader), index.read_uses.owner % 2
    regular = [np.vstack([vectors[~coded], shortlisted[half[rows] != side]]) for side in (0, 1)]
    scorers = [fit(vectors[coded], others) if len(others) else reader.scores for others in regular]

    def score_rows(rows: Ints) -> Floats:
        encoded = encode_rows(index, rows, reader)
        return np.where(half[rows] == 0, *(scorer(encoded) for scorer in scorers))

    return score_rows
