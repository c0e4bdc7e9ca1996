"""Naming whom or what the seeds stand for, in plain words of the corpus.

Nearness to a slur finds every other slur. The words said beside the target's plain names are its own.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.special import softmax

from discovery.index.arrays import Doubles, Floats, Ints, best, unit
from discovery.index.index import Index
from discovery.index.places import uses_of
from discovery.ranking.impressions import Impression
from discovery.ranking.names import name_signals, possible_names, terms_in
from discovery.ranking.needs import CODED, Reader
from discovery.ranking.seeds import Seeds
from discovery.ranking.traits import belief, plural_excess, usual_names
from discovery.ranking.weights import weighted
from lexicons.wordlists import target_names

# Each costs a few passes over the corpus.
MOST_TARGETS = 8
_NAMES = 6
# Seeds whose topics have a lower cosine than this have different targets.
_SAME_TARGET = 0.2
# The best name is often wrong, so the next ones get more say than their chances give them.
_HEDGE = 0.6
_READ_A_NAME, _CODED_NAME, _ODD_PLURAL = 6, 0.6, 1.5
# With less of a chance than this, no name is better than the best.
_LEAST_CHANCE = 0.05
# A word of a meaning that is this much less likely a name than another, in log-odds, only frames it.
_FRAMING_GAP = 2.0
# Names that have no label of their own raise the broad labels by this many times their share.
_OTHER_NAMES_SAY = 2


@dataclass(frozen=True)
class Target:
    seeds: Ints
    """Places in `Seeds.words`."""
    rows: Ints
    """Their coded uses, as rows of `Seeds.uses`."""
    topic: Floats
    slot: Floats
    """Of those uses."""
    whole_topic: Floats
    whole_slot: Floats
    """Of those uses and the names together."""
    names: Ints
    shares: Floats
    """How much say each name has, most first. They sum to 1."""
    given: bool
    """Whether the user named it."""
    impression: Impression

    @property
    def shown_names(self) -> Ints:
        leading: Ints = self.names[self.shares >= self.shares.max(initial=0) / 2]
        return leading[: None if self.given else 3]


def find_targets(
    index: Index,
    seeds: Seeds,
    given: Mapping[str, Sequence[int]],
    weights: Mapping[str, float],
    detector: Reader | None,
) -> list[Target]:
    """Those with the most seeds come first. `given` holds the names that the user gave for some seeds."""
    targets, possible = [], possible_names(index, seeds.terms)
    for group in _groups(index, seeds, given)[:MOST_TARGETS]:
        rows = seeds.coded_rows(group)
        (topic, slot), impression = seeds.vectors(index, rows), seeds.impression(rows)
        if told := list(dict.fromkeys(name for seed in group for name in given.get(seeds.words[seed], ()))):
            names, shares = np.array(told), np.full(len(told), 1 / len(told))
        else:
            scores = weighted(name_signals(index, seeds, group, possible), weights)
            names, shares = _best_names(index, possible, scores, detector)
        say = shares.astype(np.float32)
        whole_topic = unit(topic + unit(say @ index.vectors.topic[names]))
        whole_slot = unit(slot + unit(say @ index.vectors.slot[names]))
        impression = _with_names(index, impression, names, shares)
        targets.append(Target(group, rows, topic, slot, whole_topic, whole_slot, names, say, bool(told), impression))
    return targets


def any_target(index: Index) -> tuple[Floats, Floats]:
    """The topic and slots of plain names and open slurs."""
    terms = [*usual_names(index), *np.flatnonzero(index.facts.open_slur)]
    say = belief(index.facts.spread[terms], 30)
    return unit(say @ index.vectors.topic[terms]), unit(say @ index.vectors.slot[terms])


def _best_names(index: Index, names: Ints, scores: Doubles, detector: Reader | None) -> tuple[Ints, Doubles]:
    """And their shares. One code word does not explain another, so a name that is mostly coded is passed over."""
    if not len(names):
        return names, scores[:0]
    chances = softmax(scores)
    first = best(chances, _NAMES)
    if detector:
        uses = uses_of(index, names[first], _READ_A_NAME)
        read = np.array([one.score for one in detector([use for _, use in uses.in_posts(index, index.terms)])])
        # A brand that has gained a plural is suspect at a lower share, since it keeps its regular uses too.
        limits = np.where(plural_excess(index)[names[first]] > _ODD_PLURAL, _CODED_NAME / 2, _CODED_NAME)
        shares = np.array([(read[uses.owner == name] > CODED).mean() for name in names[first]])
        first = first[(shares < limits) | np.isin(names[first], list(usual_names(index)))]
    first = first if chances[first].sum() >= _LEAST_CHANCE else first[:0]
    hedged = chances[first] ** _HEDGE
    return names[first], hedged / hedged.sum()


def names_in(index: Index, meaning: str, seeds: Seeds, seed: int, weights: Mapping[str, float]) -> list[int]:
    """The words of a seed's meaning that name its target: of "a slur for Indian people", only `indian`."""
    words = terms_in(index, [meaning])
    if len(words) < 2:
        return words
    odds = weighted(name_signals(index, seeds, np.array([seed]), np.array(words)), weights)
    return [word for word, one in zip(words, odds, strict=True) if one >= odds.max() - _FRAMING_GAP]


def _with_names(index: Index, impression: Impression, names: Ints, shares: Doubles) -> Impression:
    """Names that the detector has a label for have as much say in it as the seeds' uses have.

    Other names, such as a nation's, speak for the broad labels. An unsure detector leans to the forum's usual target.
    """
    usual = usual_names(index)
    named = [(usual[name], share) for name, share in zip(names.tolist(), shares.tolist(), strict=True) if name in usual]
    total = 1 + sum(share for _, share in named)
    broad = 1 + _OTHER_NAMES_SAY * (1 + shares.sum() - total)
    labels = {label: one * (1 if label in target_names() else broad) for label, one in impression.labels.items()}
    for label, share in named:
        labels[label] = labels.get(label, 0) + share
    return replace(impression, labels={label: chance / total for label, chance in labels.items()})


def _groups(index: Index, seeds: Seeds, given: Mapping[str, Sequence[int]]) -> list[Ints]:
    """Seeds belong together if their uses have like topics, or if the user gave them the same names."""
    found = np.unique(seeds.uses.owner)
    if len(found) < 2:
        return [found] if len(found) else []
    topics, _, believed = (
        one[found].astype(np.float64) for one in seeds.each_ones_vectors(index, np.flatnonzero(seeds.coded))
    )
    told = [frozenset(given.get(seeds.words[seed], ())) for seed in found]
    pairs = zip(*np.triu_indices(len(found), 1), strict=True)
    # Few uses make a seed look unlike every other.
    noise = np.sqrt(believed) + 1e-6
    cosines = topics @ topics.T / np.outer(noise, noise)
    distances = [float(not told[a] & told[b]) if told[a] and told[b] else max(0, 1 - cosines[a, b]) for a, b in pairs]
    numbers = fcluster(linkage(distances, "average"), 1 - _SAME_TARGET, "distance")
    groups = [found[numbers == number] for number in np.unique(numbers)]
    return sorted(groups, key=lambda group: (-len(group), -np.isin(seeds.uses.owner, group).sum(), group[0]))
