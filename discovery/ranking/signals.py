"""The signals that need no reading, and so are known for every term."""

import numpy as np

from discovery.index.arrays import Doubles, Flags, Floats, best
from discovery.index.index import Index
from discovery.ranking.seeds import Seeds
from discovery.ranking.spelling import spellings_of
from discovery.ranking.targets import Target
from discovery.ranking.traits import TELLING_OVERUSE, belief, coinage, overuse, plural_excess, tightness, usual_names
from discovery.ranking.weights import Signals
from lexicons.wordlists import DRUGS

# More threads than this make a term no likelier to be code.
_TELLING_SPREAD = 60
# Unrelated terms' topics have cosines up to about this.
_UNRELATED = 0.25
# What standing in the same slots counts for, beside having the same topic.
_SLOTS = 0.5
# About this many words are a sure sign of the target, and none is wholly sure.
_SURE_WORDS, _SUREST = 10, 0.9
# A thread's rate is believed by half once it holds this many terms, and a term's mean over this many threads.
_THREAD_PRIOR, _TERM_PRIOR = 60, 4
# What a gained plural, and being a thing, count for beside a departure from a word's ordinary slots.
_PLURAL, _CONCRETE = 0.2, 0.1
# A name in fewer threads does not show where names stand.
_KNOWN_NAME = 15
# Whether there is a scheme at all shows most in the seed, whose regular uses are set aside.
_SEEDS_SAY = 2
_EVERYDAY_RATE = 3e-6


def own_signals(index: Index) -> Signals:
    """Whatever the seed."""
    facts, slots = index.facts, index.vectors.slot
    out_of_place = facts.departure + _PLURAL * plural_excess(index)
    disguised = 3 * (out_of_place / 2 + facts.departure / 2 + _CONCRETE * facts.concrete)
    return {
        "widespread": np.log(np.minimum(facts.spread, _TELLING_SPREAD) + 1),
        "overused": overuse(index).clip(-1, TELLING_OVERUSE),
        "unusual_word": np.maximum(coinage(index) * (1 - facts.capitals), disguised.clip(0, 1)),
        "stands_alone": np.where(facts.length == 1, 1 + facts.noun, facts.noun * tightness(index)) / 2,
        "in_hostile_passages": index.hostility,
        "in_a_names_place": _in_place(slots, slots[_known_names(index)]),
        "out_of_place": out_of_place,
    }


def target_signals(index: Index, seeds: Seeds, target: Target) -> Signals:
    """A term shares the seeds' disguise as far as both show one. A made-up seed wears none."""
    facts, slots, terms = index.facts, index.vectors.slot, seeds.terms[target.seeds]
    # Among many seeds, what several have in common counts, and not each one's every syllable.
    words = {seeds.words[seed].lower(): len(target.seeds) ** -0.5 for seed in target.seeds}
    words |= {index.terms[name]: 1.0 for name in target.shown_names}
    has_seed = np.zeros(len(index.passages.size), bool)
    has_seed[seeds.uses[target.rows].passage_rows(index)] = True
    is_drug = sum(target.impression.labels.get(label, 0) for label in DRUGS)
    # Only groups hide behind one scheme. Each drug has its own words.
    groups = slots[[name for name in _known_names(index) if facts.person[name]]]
    stands_in = _in_place(slots, groups) + _SEEDS_SAY * _in_place(target.slot, groups)
    rarity = (np.log10(_EVERYDAY_RATE / (facts.ordinary_rate + 1e-9)) / 2).clip(0, 1) * (facts.length == 1)
    same_topic = index.vectors.topic @ target.whole_topic
    return {
        # Slang for a drug is made of everyday words. The rare ones around it are its chemistry.
        "like_a_chemical": rarity * is_drug,
        "used_like_the_target": same_topic + _SLOTS * (slots @ target.whole_slot),
        "said_with_target": _said_with(index, target, same_topic),
        "in_seed_threads": _in_threads(index, has_seed),
        "spelt_alike": spellings_of(index).likeness(words),
        "in_a_names_place": stands_in * seeds.disguised(index) * (1 - is_drug),
        "out_of_place": sum(
            weight * np.minimum(values, np.median(values[terms] * (terms >= 0)))
            for weight, values in ((1, facts.departure), (_PLURAL, plural_excess(index)))
        ),
    }


def beside_names(index: Index, target: Target) -> tuple[Doubles, Doubles]:
    """Each term's uses in passages that name the target, and those that chance would give."""
    named = index.over_terms(np.isin(np.arange(len(index)), target.shown_names).astype(np.float32)) > 0
    share = (index.passages.size - 1) @ named / index.facts.company.sum()
    return index.over_passages(named.astype(np.float32)), index.facts.company * share


def _known_names(index: Index) -> list[int]:
    return [name for name in usual_names(index) if index.facts.spread[name] >= _KNOWN_NAME]


def _in_place(slots: Floats, of_names: Floats) -> Floats:
    return np.asarray((slots @ of_names.T).max(axis=-1, initial=0))


def _said_with(index: Index, target: Target, same_topic: Floats) -> Doubles:
    """How much more often than by chance a term's passages are about the target, as a logarithm shrunk by few uses."""
    facts = index.facts
    # How surely each word shows that a passage is about the target.
    signs = np.maximum(same_topic - _UNRELATED, 0) ** 2 * (facts.length == 1) * belief(facts.spread, 10)
    signs = np.minimum(signs / max(signs[best(signs, _SURE_WORDS)].min(), 0.01), 1)
    signs[target.names] = np.maximum(signs[target.names], target.shares / target.shares.max(initial=1e-9))
    against = np.log1p(-_SUREST * signs)
    # A term's own words say nothing for it.
    own = against + np.where(facts.words >= 0, against[facts.words], 0).sum(axis=1)
    about = np.maximum(facts.uses - index.over_passages(np.exp(index.over_terms(against))) / np.exp(own), 0)
    # Uses within one thread, or by one author, count for less.
    worth = (facts.spread + 1) / (facts.uses + 1)
    return np.asarray(np.log((about * worth + 1) / (facts.company * about.sum() / facts.company.sum() * worth + 1)))


def _in_threads(index: Index, marks: Flags) -> Doubles:
    """How much more than elsewhere the rest of each term's threads is marked, as a mean logarithm."""
    passages, facts = index.passages, index.facts
    rate = max(marks.sum(), 1) / passages.size.sum()
    others = np.bincount(passages.thread, marks)[passages.thread] - marks
    room = np.bincount(passages.thread, passages.size)[passages.thread] - passages.size
    sums = index.over_passages(np.log((others / rate + _THREAD_PRIOR) / (room + _THREAD_PRIOR) + 0.3))
    means = sums / np.maximum(facts.uses, 1) - sums.sum() / facts.uses.sum()
    return np.asarray(means * belief(facts.spread, _TERM_PRIOR))
