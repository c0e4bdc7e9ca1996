"""The context method, from an indexed corpus and seeds to candidates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from discovery.context import description
from discovery.context.corpus import Floats, Ints
from discovery.context.index import Index
from discovery.context.judging import (
    FIRST_LOOK,
    SECOND_LOOK,
    SECOND_LOOK_TERMS,
    UNRANKED_LOOK,
    Judge,
    Judged,
    already_scored,
    judge_terms,
)
from discovery.context.likeness import OVERT, Likeness, measure_likeness
from discovery.context.needs import CODED, FitScorer, Reader
from discovery.context.overlap import distinct_best
from discovery.context.seeds import Found, SeedUses, find, sort_uses
from discovery.context.signals import Signal, contributions, term_signals
from discovery.context.slots import unit
from discovery.context.weak_labels import weak_labels
from discovery.results import Candidate

# The detector reads at least this many terms, however few are asked for, so that `top` does not change their order.
_SHORTLIST = 160
# What a term gains when the detector's mean score for its uses rises by a factor of e.
_DETECTOR_WEIGHT = 3.0
# Uses of each sort that the general layer is fitted to: a few seconds of reading.
_ADAPTING_USES = 180


@dataclass(frozen=True)
class Ranking:
    candidates: list[Candidate]
    """Without the counts of posts and authors, which take in copies too."""
    notes: list[str]


def rank_terms(
    index: Index,
    seeds: Sequence[str],
    *,
    top: int,
    fit: FitScorer,
    reader: Reader | None,
    rejected: Sequence[str] = (),
    decided: Sequence[str] = (),
    exceptions: Mapping[str, Sequence[str]] | None = None,
) -> Ranking:
    """Seeds, `rejected` and `decided` terms are not listed. Without seeds, terms rank by their unusual use alone."""
    found, refused = find(index, seeds, exceptions), find(index, rejected)
    seed_uses = sort_uses(index, found, reader) if len(found.sample) else None
    likeness = measure_likeness(index, seed_uses, refused, fit) if seed_uses else None

    signals = term_signals(index, likeness)
    teaching = likeness.disguised_seeds if likeness else found.terms[:0]
    parts = contributions(signals, teaching, refused.terms[refused.terms >= 0])
    scores = parts.sum(axis=1)
    taken = (found.everywhere + refused.everywhere + find(index, decided).everywhere).marks(index.corpus)
    shortlist = distinct_best(index, scores, taken, max(top, _SHORTLIST))

    if reader and seed_uses and likeness:
        judge = _adapted_judge(index, seed_uses, refused, reader, fit)
        judged, scores = _read_closely(index, shortlist, scores, likeness, judge)
        best = _in_order(shortlist, scores)[:top]
    else:
        best = shortlist[:top]
        judged = already_scored(index, best, likeness.use_scores) if likeness else {}
        if reader:
            judged = judge_terms(index, best, UNRANKED_LOOK, None, lambda uses: reader.scores(reader.encode(uses)))

    describe = _Describer(index, found, likeness, signals, parts, shortlist)
    candidates = [describe(term, float(scores[term]), judged.get(term)) for term in best.tolist()]
    return Ranking(candidates, _notes(seed_uses))


def _adapted_judge(index: Index, seeds: SeedUses, rejected: Found, reader: Reader, fit: FitScorer) -> Judge:
    """A general layer over the detector's encoder, fitted to this corpus."""
    rows = weak_labels(index, seeds, rejected, _ADAPTING_USES)
    vectors, coded = reader.encode([row.use for row in rows]), np.array([row.coded for row in rows])
    scorer = reader.scores if coded.all() else fit(vectors[coded], vectors[~coded])
    return lambda uses: scorer(reader.encode(uses))


def _read_closely(
    index: Index, shortlist: Ints, scores: Floats, likeness: Likeness, judge: Judge
) -> tuple[dict[int, Judged], Floats]:
    judged: dict[int, Judged] = {}
    terms, adjusted = shortlist, scores.copy()
    for look in (FIRST_LOOK, SECOND_LOOK):
        judged |= judge_terms(index, terms, look, likeness.use_scores, judge)
        for term in terms.tolist():
            mean = (judged[term].scores.sum() + 0.3) / (len(judged[term].scores) + 1)
            adjusted[term] = scores[term] + _DETECTOR_WEIGHT * np.log(mean)
        terms = _in_order(shortlist, adjusted)[:SECOND_LOOK_TERMS]
    return judged, adjusted


def _in_order(terms: Ints, scores: Floats) -> Ints:
    return terms[np.argsort(-scores[terms], kind="stable")]


class _Describer:
    def __init__(
        self, index: Index, seeds: Found, likeness: Likeness | None, signals: list[Signal], parts: Floats, listed: Ints
    ) -> None:
        self._index, self._likeness, self._signals, self._parts = index, likeness, signals, parts
        corpus, uses, size = index.corpus, index.terms.uses, len(index.terms.names)
        # One code word does not explain another.
        disguised = index.profile.harmless[listed] > 0
        if likeness:
            disguised &= likeness.overtness[listed] < OVERT
        suspects = [listed[disguised], likeness.disguised_seeds if likeness else listed[:0]]
        self._coded_words = np.isin(np.arange(size), np.concatenate(suspects))
        with_seed = np.isin(corpus.post_of[uses.position], corpus.post_of[seeds.everywhere.position])
        frequency = np.bincount(uses.owner, with_seed if len(seeds.sample) else None, size)
        self._frequency, self._noun_frequencies = frequency, np.sort(frequency[index.nouns])

    def __call__(self, term: int, score: float, judged: Judged | None) -> Candidate:
        index, profile = self._index, self._index.profile
        meanings = description.fillers(index, term, self._coded_slots(term, judged), self._coded_words)
        own_overtness = (profile.meaning[meanings] @ profile.meaning[term]).sum() / max(1, len(meanings))
        overtness = max(own_overtness, self._likeness.overtness[term]) if self._likeness else own_overtness
        commoner_nouns = int((self._noun_frequencies > self._frequency[term]).sum())
        return Candidate(
            term=description.spelling(index, term),
            score=round(score, 3),
            coded_share=description.coded_share(judged) if judged else None,
            baseline_rank=commoner_nouns + 1 if self._frequency[term] else None,
            kind=description.kind(index, term, float(overtness)),
            likely_meaning=tuple(index.terms.names[meaning] for meaning in meanings),
            reasons=description.reasons(self._signals, term, self._parts[term]),
            examples=description.examples(index, judged) if judged else (),
        )

    def _coded_slots(self, term: int, judged: Judged | None) -> Floats:
        index = self._index
        if not self._likeness:
            slots, ordinary = index.slot_directions[term], index.profile.ordinary_slots[term]
            return unit(slots - ordinary * max(0, slots @ ordinary) / 2)
        direction: Floats = self._likeness.coded_slots[term]
        if judged:
            direction = direction + unit(index.read_slots[judged.rows[judged.scores > CODED]].sum(axis=0)) / 2
        return direction


def _notes(seed_uses: SeedUses | None) -> list[str]:
    if not seed_uses:
        return ["No seed: terms are ranked by how far their use here departs from their ordinary use."]
    how = "the detector" if seed_uses.detector_knows else "their contexts"
    return [
        f"Of the seeds' sampled uses, {seed_uses.coded.sum():,} count as coded and {seed_uses.regular.sum():,} were set aside as regular by {how}."
    ]
