"""Finding the seeds' uses, and setting their regular uses aside."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from discovery.context.corpus import Flags, Floats, Ints
from discovery.context.index import Index
from discovery.context.needs import CODED, Reader
from discovery.context.slots import unit
from discovery.context.terms import Spans, independent, spell
from lexicons.matching import Matcher

_USES_A_SEED = 400
_JUDGED_USES = 180
# Outside its domain the detector calls some uses coded, but is hardly ever this sure.
_SURE = 0.85
# It knows the domain if it is sure of this share of the seeds' uses,
_MANY_SURE = 0.15
# or of this share, and those that it calls coded stand in other slots than the rest: a seed that is mostly regular.
_SOME_SURE, _FEWEST_SURE = 0.04, 3
# A seed with fewer uses cannot be split into senses by its slots.
_FEWEST_TO_SPLIT = 15
_SPLIT_ROUNDS = 4
# Slots with a higher cosine than this are not of two senses.
_SAME_SENSE = 0.3
_SET_ASIDE_SHARE = 0.4


@dataclass(frozen=True)
class Found:
    """Where some terms occur. A span's owner is its term's place in `words`."""

    words: Sequence[str]
    everywhere: Spans
    sample: Spans
    """Independent uses, shuffled."""
    terms: Ints
    """Each word's place in the index, or -1."""


@dataclass(frozen=True)
class SeedUses:
    found: Found
    slots: Floats
    coded: Flags
    regular: Flags
    """Over `found.sample`. A use that is neither was not judged."""
    detector_knows: bool


def find(index: Index, words: Sequence[str], exceptions: Mapping[str, Sequence[str]] | None = None) -> Found:
    corpus, owner_of = index.corpus, {word: at for at, word in enumerate(words)}
    matches = Matcher(words, exceptions=exceptions).find_all([post.text for post in corpus.posts]) if words else {}
    rows = [(owner_of[use.term], *span) for post, uses in matches.items() for use, span in corpus.locate(post, uses)]
    spans = Spans(*np.array(rows, np.int64).reshape(-1, 3).T)
    # The baseline posts are a last resort: a seed's uses there are likely regular.
    here = spans.position < corpus.size
    sample = independent(corpus, spans[here | ~np.isin(spans.owner, spans.owner[here])])
    sample = sample[sample.first(_USES_A_SEED)]
    terms = np.full(len(words), -1)
    for owner in np.unique(sample.owner):
        spellings = spell(corpus, sample[sample.owner == owner])
        terms[owner] = index.terms.ids.get(max(dict.fromkeys(spellings), key=spellings.count), -1)
    return Found(words, spans, sample, terms)


def sort_uses(index: Index, found: Found, reader: Reader | None) -> SeedUses:
    """By the detector where it knows the domain, else by which uses stand where the ordinary meaning would."""
    slots = index.space.read(found.sample)
    if reader and (verdicts := _verdicts(index, found, slots, reader)):
        return SeedUses(found, slots, *verdicts, detector_knows=True)
    regular = np.zeros(len(slots), bool)
    for owner, term in enumerate(found.terms):
        rows = found.sample.owner == owner
        if term >= 0 and rows.sum() >= _FEWEST_TO_SPLIT:
            regular[rows] = _ordinary_sense(slots[rows], index.profile.ordinary_slots[term])
    return SeedUses(found, slots, ~regular, regular, detector_knows=False)


def _verdicts(index: Index, found: Found, slots: Floats, reader: Reader) -> tuple[Flags, Flags] | None:
    """The coded and the regular uses, if the detector knows their domain."""
    judged = found.sample.turn_order()[:_JUDGED_USES]
    scores = reader.scores(reader.encode(found.sample[judged].as_uses(index.corpus, found.words)))
    coded, regular = (np.isin(np.arange(len(slots)), judged[side]) for side in (scores > CODED, scores <= CODED))
    sure = scores > _SURE
    two_senses = unit(slots[coded].sum(axis=0)) @ unit(slots[regular].sum(axis=0)) < _SAME_SENSE
    knows = sure.mean() >= _MANY_SURE or (two_senses and sure.sum() >= max(_FEWEST_SURE, _SOME_SURE * len(sure)))
    return (coded, regular) if knows else None


def _ordinary_sense(slots: Floats, ordinary: Floats) -> Flags:
    """Seek the direction that the ordinary meaning leaves unexplained, and return the uses furthest from it."""
    weights = np.ones(len(slots), np.float32)
    for _ in range(_SPLIT_ROUNDS):
        centre = unit(weights @ slots)
        lean = slots @ (unit(centre - ordinary * max(0, float(centre @ ordinary))) - ordinary)
        weights = (1 + np.tanh((lean - np.median(lean)) / (lean.std() + 1e-6))) / 2
    second, whole = (float(unit(weighting @ slots) @ ordinary) for weighting in (weights, np.ones_like(weights)))
    two_senses = ordinary.any() and second < min(_SAME_SENSE, whole)
    second_sense: Flags = (lean < np.quantile(lean, _SET_ASIDE_SHARE)) & (slots @ ordinary > 0) & two_senses
    return second_sense
