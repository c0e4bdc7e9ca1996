"""The plain words that could name what a code word stands for, and how well each would."""

from collections.abc import Mapping

import numpy as np

from discovery.index.arrays import Floats, Ints
from discovery.index.index import Index
from discovery.ranking.traits import plural_excess, usual_names
from discovery.ranking.weights import Signals

# A name is a word that an ordinary reader knows, and that the corpus uses enough to count beside.
_PLAIN_RATE, _FEWEST_USES = 5e-7, 8


def possible_names(index: Index, coded_terms: Ints) -> Ints:
    facts = index.facts
    plain = (facts.ordinary_rate > _PLAIN_RATE) & (facts.open_slur == 0) & (facts.uses >= _FEWEST_USES)
    plain &= (facts.length == 1) | (facts.in_dictionary > 0)
    return np.flatnonzero(plain & ~np.isin(facts.family, facts.family[coded_terms[coded_terms >= 0]]))


class Names:
    def __init__(self, index: Index, terms: Ints) -> None:
        facts, usual = index.facts, usual_names(index)
        self.terms = terms
        self._topic, self._slot = index.vectors.topic[terms], index.vectors.slot[terms]
        self._labels = {at: usual[term] for at, term in enumerate(terms.tolist()) if term in usual}
        self._own: Signals = {
            "common": np.log(facts.uses[terms] + 1),
            "capitalised": facts.capitals[terms],
            "names_people": facts.person[terms],
            "in_dictionary": facts.in_dictionary[terms],
            "out_of_place": facts.departure[terms],
            "unusual_plural": plural_excess(index)[terms],
            "usual_target": np.isin(terms, list(usual)).astype(np.float32),
        }

    def signals(self, topic: Floats, slot: Floats, labels: Mapping[str, float]) -> Signals:
        """A value for each of `terms`, from the coded uses' vectors and the targets that the detector gives them."""
        by_detector = np.zeros(len(self.terms), np.float32)
        by_detector[list(self._labels)] = [labels.get(label, 0) for label in self._labels.values()]
        near: Signals = {"same_topic": self._topic @ topic, "same_slots": self._slot @ slot}
        return near | self._own | {"named_by_detector": by_detector}
