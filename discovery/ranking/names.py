"""The plain words that could name what a code word stands for, and how well each would."""

from collections.abc import Iterable, Sequence

import numpy as np

from discovery.index.arrays import Floats, Ints
from discovery.index.index import Index
from discovery.ranking.seeds import Seeds
from discovery.ranking.spelling import spellings_of
from discovery.ranking.traits import PROPER, usual_names
from discovery.ranking.weights import Signals
from lexicons.documented import Sense

# A name is a word that an ordinary reader knows, and that the corpus uses enough to count beside.
_PLAIN_RATE, _FEWEST_USES = 5e-7, 8
# Commoner words, such as `day`, name nothing in particular.
_EVERYDAY_RATE = 1e-4


def possible_names(index: Index, coded_terms: Ints) -> Ints:
    facts = index.facts
    plain = (facts.ordinary_rate > _PLAIN_RATE) & (facts.open_slur == 0) & (facts.spread >= _FEWEST_USES)
    plain &= (facts.length == 1) | (facts.in_dictionary > 0)
    plain &= (facts.ordinary_rate < _EVERYDAY_RATE) | (facts.capitals > PROPER)
    plain[list(usual_names(index))] = True
    return np.flatnonzero(plain & ~np.isin(facts.family, facts.family[coded_terms[coded_terms >= 0]]))


def name_signals(index: Index, seeds: Seeds, group: Ints, names: Ints) -> Signals:
    """How well each of `names` would name what a `group` of the seeds stands for."""
    facts, rows, usual = index.facts, seeds.coded_rows(group), usual_names(index)
    (topic, slot), labels = seeds.vectors(index, rows), seeds.impression(rows).labels
    # A coinage is often made from its target's name. An ordinary word resembles one only by chance.
    coined = {seeds.words[seed].lower(): 1 / len(group) for seed in group[~seeds.are_ordinary(index)[group]]}
    return {
        "in_its_entry": np.mean([_in_entry(index, seeds.senses[seed], names) for seed in group], axis=0),
        "same_topic": (index.vectors.topic @ topic)[names],
        "same_slots": (index.vectors.slot @ slot)[names],
        "spelt_like_it": spellings_of(index).likeness(coined)[names],
        "common": np.log(facts.uses[names] + 1),
        "capitalised": facts.capitals[names],
        "named_by_detector": np.array([labels.get(usual.get(name, "none"), 0) for name in names.tolist()]),
    }


def terms_in(index: Index, texts: Iterable[str]) -> list[int]:
    """Each text as a whole, and its words."""
    spelt = (one for text in map(index.spell, texts) for one in (text, *text.split()))
    return [index.ids[one] for one in dict.fromkeys(spelt) if one in index.ids]


def _in_entry(index: Index, senses: Sequence[Sense], names: Ints) -> Floats:
    """The entry is weighed, not obeyed: this forum may use the seed in another sense."""

    def within(texts: Iterable[str]) -> Floats:
        return np.isin(names, terms_in(index, texts)).astype(np.float32)

    of_target = within(name for one in senses for name in index.language.plain_names(one.target))
    # The target may be a whole class of drugs, so the words that could stand in the seed's place count double.
    return 2 * within(one.plain for one in senses) + within(one.meaning for one in senses) + of_target
