"""What can be said of each term before any seed is known."""

import re
from dataclasses import dataclass

import numpy as np

from discovery.context.corpus import Corpus, Floats
from discovery.context.overuse import expected_counts, log_ratio, ordinary_rate, plural_excess
from discovery.context.slots import SlotSpace, WordVectors, predict_from_others, ridge, sums_by, unit
from discovery.context.terms import Spans, Terms
from lexicons.ordinary import word_rate
from lexicons.wordlists import dictionary, generic_words, interjections, negative_words

# More uses than this add little to a mean, and would make time grow with the corpus.
READ_USES_A_TERM = 200
# A mean over this many uses is believed by half.
HALF_BELIEF_USES = 10
# Terms this close to the most over-used one in a post share its place.
_SALIENCE_TOLERANCE = 0.2
# How far a word outside the dictionary counts as a noun.
_UNKNOWN_IS_NOUN = 0.8
# Once in two million tokens: most readers know such a word.
EVERYDAY_RATE = 5e-7
# Too short or too hard to pronounce to be a word.
_ACRONYM = re.compile(r"[a-z]{2,3}|(?=.*[^aeiouy]{3})[a-z]{4}")
_CONCRETE_CLASSES = frozenset(["animal", "artifact", "food", "object", "plant", "substance"])


@dataclass(frozen=True)
class Profile:
    """A value or a row for each term."""

    meaning: Floats
    """The pretrained vector, centred and of unit length, or zero."""
    slots: Floats
    """The mean of its slots in this corpus."""
    ordinary_slots: Floats
    """The slots that its pretrained vector, or its use in the baseline posts, predicts."""
    ordinary_rate: Floats
    overuse: Floats
    plural_excess: Floats
    noun: Floats
    """From 0 to 1, by the dictionary and by its slots."""
    generic: Floats
    unlikely_disguise: Floats
    """1 for an acronym, a name or a negative word, none of which hides anything."""
    person: Floats
    """1 for a word whose commonest sense is a kind of person."""
    harmless: Floats
    """1 for an everyday concrete noun with no negative ring: what a disguise is usually made of."""
    borrowed_overuse: Floats
    """For a phrase, the over-use that one of its words has anyway, outside the phrase."""
    looseness: Floats
    """For a phrase, how much more often (as a logarithm) its rarest word occurs than the phrase does."""
    salience: Floats
    """The share of its posts in which no other term is more over-used."""
    departure: Floats
    """How far its slots are from `ordinary_slots`, discounted where uses are few."""


def noun_by_dictionary(terms: Terms) -> Floats:
    return np.array([_noun(name.rpartition(" ")[2]) for name in terms.names], np.float32)


def build_profile(corpus: Corpus, terms: Terms, space: SlotSpace, vectors: WordVectors) -> Profile:
    slots, belief = mean_slots(space, terms.uses, len(terms.names))
    meaning = _meanings(terms, vectors)
    known = meaning.any(axis=1)
    teaching = belief * (known & (terms.lengths == 1))
    predicted = unit(predict_from_others(meaning, slots, teaching))
    slots_before, belief_before = mean_slots(space, terms.baseline_uses, len(terms.names))
    compared = corpus.baseline_start < len(corpus.posts)
    ordinary_slots = unit(unit(slots_before) * belief_before[:, None] + predicted * (1 - belief_before[:, None]))
    distance = 1 - (unit(slots) * ordinary_slots).sum(axis=1)
    rates = np.array([ordinary_rate(name) for name in terms.names], np.float32)
    expected = expected_counts(corpus, terms, rates)
    overuse = log_ratio(terms.counts.astype(np.float32), expected)
    plurals = plural_excess(corpus, terms)
    listed = noun_by_dictionary(terms)
    with_offset = np.hstack([slots, np.full((len(slots), 1), 10, np.float32)])
    by_slots = np.clip(with_offset @ ridge(with_offset, listed, teaching, 0.05), 0, 1)
    return Profile(
        meaning=meaning,
        slots=slots,
        ordinary_slots=ordinary_slots,
        ordinary_rate=rates,
        overuse=overuse,
        plural_excess=plurals,
        noun=(np.where(listed > 0, np.maximum(listed, np.minimum(plurals, 1)), 0) + by_slots) / 2,
        generic=np.array([name in generic_words() for name in terms.names], np.float32),
        unlikely_disguise=np.array([_is_unlikely_disguise(name) for name in terms.names], np.float32),
        person=np.array([_noun_class(name) == "person" for name in terms.names], np.float32),
        harmless=np.array([_is_harmless(name) for name in terms.names], np.float32) * (rates > EVERYDAY_RATE),
        borrowed_overuse=_borrowed_overuse(terms, expected),
        looseness=_looseness(corpus, terms),
        salience=_salience(corpus, terms, overuse),
        departure=_departure(distance, np.minimum(belief, belief_before) if compared else belief * known),
    )


def mean_slots(space: SlotSpace, uses: Spans, owners: int) -> tuple[Floats, Floats]:
    """Each owner's mean slot, and how far to believe it, from 0 to 1."""
    uses = uses[uses.first(READ_USES_A_TERM)]
    counts = np.bincount(uses.owner, minlength=owners).astype(np.float32)
    means = sums_by(uses.owner, space.read(uses), owners) / np.maximum(counts, 1)[:, None]
    return np.asarray(means, np.float32), np.asarray(counts / (counts + HALF_BELIEF_USES), np.float32)


def _noun(word: str) -> float:
    if word in interjections():
        return 0.0
    if entry := dictionary().get(word):
        return 1.0 if entry.pos[0] == "n" else 0.4 * ("n" in entry.pos)
    inflected = word.endswith(("ed", "ing", "ly", "est")) and word_rate(word) > 1e-7
    return 0.0 if inflected else _UNKNOWN_IS_NOUN


def _noun_class(name: str) -> str | None:
    entry = dictionary().get(name)
    return entry.noun_class if entry else None


def _is_unlikely_disguise(name: str) -> bool:
    entry = dictionary().get(name)
    if entry and set(name) & set("aeiouy"):
        return entry.is_name or name in negative_words()
    return bool(_ACRONYM.fullmatch(name)) or name in negative_words()


def _is_harmless(name: str) -> bool:
    return _noun_class(name) in _CONCRETE_CLASSES and not _is_unlikely_disguise(name)


def _borrowed_overuse(terms: Terms, expected: Floats) -> Floats:
    borrowed = np.zeros(len(terms.names), np.float32)
    for term in np.flatnonzero(terms.lengths > 1):
        words = [terms.ids[word] for word in terms.names[term].split() if word in terms.ids]
        elsewhere = np.maximum(terms.counts[words] - terms.counts[term], 0).astype(np.float32)
        borrowed[term] = log_ratio(elsewhere, expected[words]).max(initial=0)
    return borrowed


def _meanings(terms: Terms, vectors: WordVectors) -> Floats:
    words = [name.replace("#", "").split() or [name] for name in terms.names]
    summed = unit(unit(vectors([one[0] for one in words])) + unit(vectors([one[-1] for one in words])))
    known = np.asarray(summed.any(axis=1))
    return unit((summed - summed.sum(axis=0) / np.float32(max(1, known.sum()))) * known[:, None])


def _looseness(corpus: Corpus, terms: Terms) -> Floats:
    word_counts = dict(zip(terms.names, terms.counts.tolist(), strict=True))
    rarest = [min(word_counts.get(word, corpus.size) for word in name.split()) for name in terms.names]
    return np.asarray(np.log(np.maximum(np.array(rarest) / terms.counts, 1)), np.float32)


def _salience(corpus: Corpus, terms: Terms, overuse: Floats) -> Floats:
    posts, owners = corpus.post_of[terms.uses.position], terms.uses.owner
    highest = np.full(len(corpus.posts), -np.inf, np.float32)
    np.maximum.at(highest, posts, overuse[owners])
    leading = np.bincount(owners, overuse[owners] >= highest[posts] - _SALIENCE_TOLERANCE)
    return np.asarray(leading / (terms.counts + 3), np.float32)


def _departure(distance: Floats, belief: Floats) -> Floats:
    # Few uses make any mean look distant, so only the distance beyond what that many uses give counts.
    inputs = np.stack([np.ones_like(belief), belief], axis=1)
    usual = inputs @ ridge(inputs, distance, belief, 1e-3)
    return np.asarray((distance - usual) * belief, np.float32)
