"""The hand-over to the detector. Counting cannot tell `rabbi` from a code word, so the best terms' uses are read.

Most uses of `curry` are about food, and its average says little. What is read of a term is its cluster of odd uses.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from discovery.index.arrays import Doubles, Floats, Ints, best, unit
from discovery.index.index import Index
from discovery.index.places import Places, uses_of
from discovery.ranking.contexts import Contexts
from discovery.ranking.impressions import Impression
from discovery.ranking.needs import CODED, Reader, Verdict
from discovery.ranking.targets import Target, any_target
from discovery.ranking.weights import Signals

# Enough to hold a few uses in a sense that a tenth of a term's uses have.
_SAMPLED_USES = 50
ODDEST = 3
# A term's evidence is drawn towards that of any shortlisted term, as by half a use more.
_USUAL_EVIDENCE, _USUAL_USES = 0.1, 0.5
# Any insult points a little at every target. Through those lesser labels the forum's general slang would come in.
_SHARPNESS = 4
# A plain word that fools the detector points at one target here and another there. It keeps this much of its evidence.
_SCATTERED = 0.1


class Sample:
    """Some uses of one term, and the verdicts on the first of them."""

    def __init__(self, places: Places, oddness: Floats) -> None:
        self.places = places[best(oddness, len(places))]
        """First those that are most like the target's, and least like the term's ordinary sense."""
        self.verdicts: list[Verdict] = []

    @property
    def impression(self) -> Impression:
        return Impression.of(self.verdicts)

    def coded_for(self, labels: Mapping[str, float] | None) -> float:
        """How surely the uses are coded and point at what `labels` name, or else at anything."""

        def agreement(targets: Mapping[str, float]) -> float:
            if not labels or not targets:
                return 1 - targets.get("", 0)
            surest = max(labels.values())
            return sum(chance * (labels.get(name, 0) / surest) ** _SHARPNESS for name, chance in targets.items())

        found = sum(verdict.score * agreement(verdict.targets) for verdict in self.verdicts)
        return (found + _USUAL_EVIDENCE * _USUAL_USES) / (len(self.verdicts) + _USUAL_USES)

    @property
    def focus(self) -> float:
        """How far the coded uses agree on one target."""
        return _SCATTERED + max((chance for name, chance in self.impression.labels.items() if name), default=0)


class Reading:
    def __init__(self, index: Index, targets: Sequence[Target], nearest: Ints, detector: Reader | None) -> None:
        """`nearest` is each term's place in `targets`."""
        self._index, self._nearest, self._detector = index, nearest, detector
        self._wanted = [(target.whole_topic, target.whole_slot) for target in targets] or [any_target(index)]
        self.has_detector = detector is not None
        self.samples: dict[int, Sample] = {}

    def draw(self, terms: Ints) -> None:
        index = self._index
        if not (new := [term for term in terms.tolist() if term not in self.samples]):
            return
        places = uses_of(index, np.array(new), _SAMPLED_USES)
        topic, slot = Contexts.of(index, places, places.owner).vectors(index)
        topics, slots = (np.array(one)[self._nearest[places.owner]] for one in zip(*self._wanted, strict=True))
        topics -= index.vectors.ordinary_topic[places.owner]
        oddness = (topic * topics).sum(axis=1) + (slot * slots).sum(axis=1)
        for term in new:
            own = np.flatnonzero(places.owner == term)
            self.samples[term] = Sample(places[own], oddness[own])

    def read(self, terms: Ints, uses: int = ODDEST) -> None:
        """Have so many of each term's oddest `uses` read, unless they have been."""
        self.draw(terms)
        samples = [self.samples[term] for term in terms.tolist()]
        unread = [sample.places[len(sample.verdicts) : uses] for sample in samples]
        if self._detector and any(unread):
            found = Places.join(unread).in_posts(self._index, self._index.terms)
            verdicts = iter(self._detector([use for _, use in found]))
            for sample, own in zip(samples, unread, strict=True):
                sample.verdicts += [next(verdicts) for _ in range(len(own))]

    def coded_share(self, weights: Doubles) -> float:
        """Of the uses that were read, where `weights` says how much each term's count."""
        read = [(term, one.score) for term, sample in self.samples.items() for one in sample.verdicts]
        say = np.array([weights[term] + 1e-12 for term, _ in read])
        return float(np.average([score > CODED for _, score in read], weights=say)) if read else 0.0

    @property
    def terms(self) -> Ints:
        """Those that were read."""
        return np.array(sorted(term for term, sample in self.samples.items() if sample.verdicts), np.int64)

    def signals(self, target: Target | None) -> Signals:
        """A value for each of `terms`."""
        samples = [self.samples[term] for term in self.terms.tolist()]
        labels = target.impression.labels if target else None
        signals: Signals = {"coded_for_target": np.log([one.coded_for(labels) * one.focus**0.5 for one in samples])}
        if target:
            vectors = np.array([sample.impression.vector for sample in samples])
            common = np.average(vectors, axis=0, weights=[sample.coded_for(None) for sample in samples]).astype("f")
            signals["reads_like_the_seed"] = unit(vectors - common) @ unit(target.impression.vector - common)
        return signals
