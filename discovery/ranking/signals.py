"""The signals that need no reading, and so are known for every term."""

import numpy as np

from discovery.index.arrays import Doubles, Flags, Floats, Ints, best
from discovery.index.index import Index
from discovery.ranking.seeds import Seeds
from discovery.ranking.spelling import spellings_of
from discovery.ranking.targets import Target, any_target
from discovery.ranking.traits import belief, coinage, overuse, plural_excess, tightness, usual_names
from discovery.ranking.weights import Signals
from lexicons.wordlists import DRUGS

# More threads than this make a term no likelier to be code.
_TELLING_SPREAD = 30
# A term's threads count by half if it is used so many times as often as in ordinary text.
_HALF_OVERUSE = 5
# The loosest phrase counts as this much of a word.
_LOOSEST = 0.05
# Unrelated terms' topics have cosines up to about this.
_UNRELATED = 0.25
# About this many words are a sure sign of the target, and none is wholly sure.
_SURE_WORDS, _SUREST = 10, 0.9
# A thread's rate is believed by half once it holds this many terms, and a term's mean over this many threads.
_THREAD_PRIOR, _TERM_PRIOR = 60, 4
# What the rest of their threads, and their hostility, count for beside what passages are about.
_THREADS, _HOSTILITY = 1.5, 0.5
# What leaving its ordinary slots, and gaining a plural, count for beside standing in a name's.
_DEPARTURE, _PLURAL = 1.5, 0.5
# A name in fewer threads does not show where names stand.
_KNOWN_NAME = 15
# Whether there is a scheme at all shows most in the seed, whose regular uses are set aside.
_SEEDS_SAY = 2
_EVERYDAY_RATE = 3e-6


def own_signals(index: Index) -> Signals:
    """With no seed, the target is any group or drug."""
    facts, vectors, (topic, slot) = index.facts, index.vectors, any_target(index)
    beyond_chance = (tightness(index) + _LOOSEST) / (1 + _HALF_OVERUSE / np.exp(overuse(index)))
    coined, plural = coinage(index) * (1 - facts.capitals), plural_excess(index).clip(max=2)
    return {
        "overused": np.log((np.minimum(facts.spread, _TELLING_SPREAD) + 1) * beyond_chance),
        "likely_sort": np.maximum(facts.concrete, np.maximum(coined, plural) / 2),
        "used_like_the_target": vectors.topic @ topic / 2 + vectors.slot @ slot,
        "said_with_target": index.hostility,
        "in_a_names_place": _in_place(vectors.slot, vectors.slot[_known_names(index)]) + out_of_place(index),
    }


def target_signals(index: Index, seeds: Seeds, target: Target, own: Signals) -> Signals:
    """`own` are the signals with no seed. `in_seed_threads` is no signal by itself, but a row's reasons cite it."""
    facts, slots = index.facts, index.vectors.slot
    # Among many seeds, what several have in common counts, and not each one's every syllable.
    words = {seeds.words[seed].lower(): len(target.seeds) ** -0.5 for seed in target.seeds}
    words |= {index.terms[name]: 1.0 for name in target.shown_names}
    has_seed = np.zeros(len(index.passages.size), bool)
    has_seed[seeds.uses[target.rows].passage_rows(index)] = True
    same_topic, threads = index.vectors.topic @ target.whole_topic, _in_threads(index, has_seed)
    is_drug = min(sum(target.impression.labels.get(label, 0) for label in DRUGS), 1)
    # Slang for a drug is made of everyday words. The rare ones around it are its chemistry.
    chemistry = is_drug * np.log10(_EVERYDAY_RATE / (facts.ordinary_rate + 1e-9)).clip(0, 2) * (facts.length == 1)
    # Only groups hide behind one scheme. Each drug has its own words.
    groups = slots[[name for name in _known_names(index) if facts.person[name]]]
    has_scheme = (1 - is_drug) * seeds.are_ordinary(index).any()
    stands_in = _in_place(slots, groups) + _SEEDS_SAY * _in_place(target.slot, groups)
    return {
        "overused": own["overused"],
        "likely_sort": own["likely_sort"] - chemistry,
        "used_like_the_target": same_topic + slots @ target.whole_slot / 2,
        "said_with_target": _said_with(index, target, same_topic) + _THREADS * threads + _HOSTILITY * index.hostility,
        "spelt_alike": spellings_of(index).likeness(words),
        "in_a_names_place": stands_in * has_scheme + out_of_place(index, seeds.terms[target.seeds]),
        "in_seed_threads": threads,
    }


def out_of_place(index: Index, seeds: Ints | None = None) -> Doubles:
    """Whether a word stands where its ordinary meaning would not. It shares that only as far as the `seeds` show it."""
    signs = _DEPARTURE * index.facts.departure, _PLURAL * plural_excess(index)
    shared = (one if seeds is None else one.clip(max=np.median(one[seeds] * (seeds >= 0))) for one in signs)
    return np.asarray(sum(shared))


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
