"""The signals that rank a term, by the question that they answer. All are counts, or cosines of counted vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from discovery.index.arrays import Doubles, Flags, Floats, Ints, best, unit
from discovery.index.index import Index
from discovery.index.uses import SLOT_OFFSETS, SLOT_WORDS
from discovery.ranking.names import possible_names
from discovery.ranking.seeds import Seeds
from discovery.ranking.spelling import Spellings, spellings_of
from discovery.ranking.targets import Target
from discovery.ranking.traits import TELLING_OVERUSE, coinage, log_ratio, overuse, plural_excess, tightness, usual_names
from discovery.ranking.weights import DISGUISE, SLANG, TARGET, UNUSUAL, Signals, Weights, weighted

# More threads than this make a term no likelier to be code.
_TELLING_SPREAD = 60
# Unrelated terms' topics have cosines up to about this.
_UNRELATED = 0.25
# About this many words are a sure sign of the target, and none is wholly sure.
_SURE_WORDS, _SUREST = 10, 0.9
# A thread's rate is believed by half once it holds this many terms, and a term's mean over this many threads.
_THREAD_PRIOR, _TERM_PRIOR = 60, 4
_TYPICAL_NEIGHBOURS = 5
# So many plain words stand most as the target's names do. They name other targets, but for those whose topic has this
# cosine with the target's, or is among this share of the nearest.
_SIBLINGS, _SAME_TOPIC, _NEAREST_SHARE = 60, 0.5, 0.15


@dataclass(frozen=True)
class Measured:
    questions: dict[str, Signals]
    counts: Signals
    """What a reason can cite: uses in some company, and those that chance would give."""
    target: Ints
    """The target that each term is nearest to."""
    neighbours: list[Ints]
    """For each target, the slot columns that are most typical of its seeds."""


def measure(index: Index, seeds: Seeds, targets: Sequence[Target], weights: Weights, *, disguises: bool) -> Measured:
    """Without `disguises`, the seeds are the target's plain names, and there is no disguise to share."""
    slang = _slang_signals(index)
    if not targets:
        return Measured({SLANG: slang, UNUSUAL: _unusual(index)}, {}, np.zeros(len(index), np.int64), [])
    spellings = spellings_of(index)
    neighbours = [_typical_neighbours(index, seeds, target) for target in targets]
    chosen, odds = np.zeros(len(index), np.int64), np.full(len(index), -np.inf)
    values: Signals = {}
    for number, target in enumerate(targets):
        own = _target_signals(index, seeds, target, spellings) | _counts(index, seeds, target, neighbours[number])
        # A target that few of the seeds have is less surely what the user is after.
        own["share_of_seeds"] = np.full(len(index), np.log(len(target.seeds) / len(targets[0].seeds)) / 2)
        own["said_with_seed"] = _lift(index, own["with_seed"], own["with_seed_by_chance"])
        own_odds = weighted(own, weights[TARGET])
        chosen[own_odds > odds], odds = number, np.maximum(odds, own_odds)
        values = {name: np.where(chosen == number, one, values.get(name, one)) for name, one in own.items()}

    def taken(*names: str) -> Signals:
        return {name: values[name] for name in names}

    questions = {
        SLANG: slang | taken("plain_meaning"),
        TARGET: taken("nearer_than_rivals", "said_with_target", "said_with_seed", "in_seed_threads")
        | taken("spelt_alike", "same_slots", "share_of_seeds"),
    }
    if disguises:
        questions[DISGUISE] = _disguise_signals(index, seeds, targets) | taken("said_with_seed")
        questions[DISGUISE] |= {name: slang[name] for name in ("widespread", "plain_name")}
    counts = {name: one for name, one in values.items() if name.startswith("with_")} | taken("spelt_alike")
    return Measured(questions, counts, chosen, neighbours)


def _slang_signals(index: Index) -> Signals:
    facts = index.facts
    slang = np.maximum(coinage(index) * (1 - facts.capitals), facts.open_slur) * (facts.spread >= 5)
    beside = index.over_passages(index.over_terms(slang)) - facts.uses * slang
    slurs = unit((facts.open_slur * _belief(facts.spread, 15)) @ index.vectors.slot)
    return {
        "widespread": np.log(np.minimum(facts.spread, _TELLING_SPREAD) + 1),
        "coinage": coinage(index),
        "noun_or_set_phrase": facts.noun * tightness(index),
        "said_with_slang": log_ratio(beside, facts.company * beside.sum() / facts.company.sum()),
        "stands_like_a_slur": index.vectors.slot @ slurs,
        "plain_name": np.isin(np.arange(len(index)), list(usual_names(index))).astype(np.float32),
    }


def _unusual(index: Index) -> Signals:
    facts = index.facts
    return {
        "overused": overuse(index).clip(-1, TELLING_OVERUSE),
        "out_of_place": facts.departure,
        "concrete": facts.concrete,
        "unusual_plural": plural_excess(index),
        "coinage": coinage(index),
    }


def _disguise_signals(index: Index, seeds: Seeds, targets: Sequence[Target]) -> Signals:
    """A term shares the seeds' disguise as far as both show one."""

    def like_seeds(values: Floats) -> Floats:
        return np.asarray(np.minimum(values, np.median(values[seeds.terms] * (seeds.terms >= 0))), np.float32)

    return {
        "in_the_seeds_slots": np.max([index.vectors.slot @ target.slot for target in targets], axis=0),
        "both_out_of_place": like_seeds(index.facts.departure),
        "both_gained_a_plural": like_seeds(plural_excess(index)),
        "overused": overuse(index).clip(-1, TELLING_OVERUSE) * seeds.disguised(index),
        "concrete": index.facts.concrete,
    }


def _target_signals(index: Index, seeds: Seeds, target: Target, spellings: Spellings) -> Signals:
    facts, vectors = index.facts, index.vectors
    same_topic, rivals = vectors.topic @ target.whole_topic, _rivals(index, seeds, target)
    named = unit(target.shares @ vectors.topic[target.names]) if len(target.names) else target.topic

    # How surely each word shows that a passage is about the target.
    signs = np.maximum(same_topic - _UNRELATED, 0) ** 2 * (facts.length == 1) * _belief(facts.spread, 10)
    signs = np.minimum(signs / max(signs[best(signs, _SURE_WORDS)].min(), 0.01), 1)
    signs[target.names] = np.maximum(signs[target.names], target.shares / target.shares.max(initial=1e-9))
    against = np.log1p(-_SUREST * signs)
    not_about = np.exp(index.over_terms(against))
    # A term's own words say nothing for it.
    own = against + np.where(facts.words >= 0, against[facts.words], 0).sum(axis=1)
    about = np.maximum(facts.uses - index.over_passages(not_about) / np.exp(own), 0)

    # Among many seeds, what several have in common counts, and not each one's every syllable.
    words = {seeds.words[seed].lower(): len(target.seeds) ** -0.5 for seed in target.seeds}
    words |= {index.terms[name]: 1.0 for name in target.shown_names}
    return {
        "nearer_than_rivals": same_topic - (vectors.topic @ vectors.topic[rivals].T).max(axis=1, initial=0),
        "same_slots": vectors.slot @ target.whole_slot,
        "said_with_target": _lift(index, about, facts.company * about.sum() / facts.company.sum()),
        "in_seed_threads": _in_threads(index, _has_seed(index, seeds, target)),
        "spelt_alike": spellings.likeness(words),
        "plain_meaning": np.maximum(vectors.ordinary_topic @ named, 0),
    }


def _rivals(index: Index, seeds: Seeds, target: Target) -> Ints:
    """The plain names of other targets: `farmer` for `sailor`, and `heroin` for `lsd`."""
    facts, vectors, names = index.facts, index.vectors, possible_names(index, seeds.terms)
    names = names[facts.length[names] == 1]
    alike = names[best(vectors.slot[names] @ target.whole_slot * _belief(facts.uses[names], 30), _SIBLINGS)]
    siblings = np.setdiff1d(np.array([*alike, *usual_names(index)], np.int64), target.shown_names)
    cosines = vectors.topic[siblings] @ target.whole_topic
    return siblings[cosines < min(_SAME_TOPIC, np.quantile(np.append(cosines, 1), 1 - _NEAREST_SHARE))]


def _holds(index: Index, terms: Ints) -> Flags:
    """For each passage."""
    return index.over_terms(np.isin(np.arange(len(index)), terms).astype(np.float32)) > 0


def _beside(index: Index, passages: Flags) -> tuple[Doubles, Doubles]:
    """Each term's uses in the flagged passages, and those that chance would give."""
    company = index.facts.company
    return index.over_passages(passages.astype(np.float32)), company * (
        (index.passages.size - 1) @ passages
    ) / company.sum()


def _counts(index: Index, seeds: Seeds, target: Target, neighbours: Ints) -> Signals:
    facts, counts = index.facts, Signals()
    counts["with_names"], counts["with_names_by_chance"] = _beside(index, _holds(index, target.shown_names))
    counts["with_seed"], counts["with_seed_by_chance"] = _beside(index, _has_seed(index, seeds, target))
    typical = np.isin(np.arange(len(index.slot_space.shares)), neighbours)
    counts["with_neighbours"] = index.uses_beside(typical)
    counts["with_neighbours_by_chance"] = facts.uses * counts["with_neighbours"].sum() / facts.uses.sum()
    return counts


def _typical_neighbours(index: Index, seeds: Seeds, target: Target) -> Ints:
    """Words that stand right next to the seeds, often and more than they do elsewhere."""
    counts = seeds.contexts.slots[target.rows].sum(axis=0)
    side, word = np.divmod(np.arange(len(counts)), SLOT_WORDS)
    wordlike = np.append(index.vocabulary.wordlike[: SLOT_WORDS - 1], np.zeros(SLOT_WORDS, bool))
    usable = (np.abs(np.array(SLOT_OFFSETS))[side] == 1) & wordlike[word] & (counts > 1)
    worth = counts * np.log((counts + 1e-9) / (counts.sum() * index.slot_space.shares)) * usable
    chosen = best(worth, _TYPICAL_NEIGHBOURS)
    return np.compress(worth[chosen] > 0, chosen)


def _has_seed(index: Index, seeds: Seeds, target: Target) -> Flags:
    flags = np.zeros(len(index.passages.size), bool)
    flags[seeds.uses[target.rows].passage_rows(index)] = True
    return flags


def _in_threads(index: Index, marks: Flags) -> Doubles:
    """How much more than elsewhere the rest of each term's threads is marked, as a mean logarithm."""
    passages, facts = index.passages, index.facts
    rate = max(marks.sum(), 1) / passages.size.sum()
    others = np.bincount(passages.thread, marks)[passages.thread] - marks
    room = np.bincount(passages.thread, passages.size)[passages.thread] - passages.size
    sums = index.over_passages(np.log((others / rate + _THREAD_PRIOR) / (room + _THREAD_PRIOR) + 0.3))
    means = sums / np.maximum(facts.uses, 1) - sums.sum() / facts.uses.sum()
    return np.asarray(means * _belief(facts.spread, _TERM_PRIOR))


def _lift(index: Index, seen: Floats | Doubles, by_chance: Floats | Doubles) -> Doubles:
    """Uses within one thread, or by one author, count for less."""
    worth = (index.facts.spread + 1) / (index.facts.uses + 1)
    return np.asarray(np.log((seen * worth + 1) / (by_chance * worth + 1)))


def _belief(counts: Floats, half: float) -> Floats:
    return np.asarray(counts / (counts + half), np.float32)
