"""The best terms so far say more of a target than one seed does, so the ranking learns from them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from discovery.index.arrays import Doubles, Floats, Ints, unit
from discovery.index.index import Index
from discovery.ranking.targets import Target

# How many sure finds the seeds themselves are worth.
_SEEDS_WORTH = 0.5


@dataclass(frozen=True)
class Finds:
    terms: Ints
    """The first rows."""
    say: Doubles
    """Each one's chance of being a word for its target, squared, so that doubtful ones count for little."""

    def likeness(self, vectors: Floats, terms: Ints, seeds: Floats, ours: Ints) -> Floats:
        """The cosine of each of `vectors`, those of `terms`, with the seeds' and with the finds among `ours`.

        A find's own vector is left out of what it is compared with.
        """
        say = np.where(np.isin(self.terms, ours), self.say, 0)
        _, rows, found = np.intersect1d(terms, self.terms, assume_unique=True, return_indices=True)
        shares = (say[found, None] * vectors[rows]).astype(np.float32)
        total = _SEEDS_WORTH * seeds + shares.sum(axis=0)
        cosines = vectors @ unit(total)
        cosines[rows] = (vectors[rows] * unit(total - shares)).sum(axis=1)
        return cosines

    def same_topic(self, index: Index, targets: Sequence[Target], nearest: Ints) -> Floats:
        """For each term. What the first rows all have in common, such as being insults, is taken away first."""
        topic, cosines = index.vectors.topic, np.zeros(len(index), np.float32)
        common = topic[self.terms].sum(axis=0) / np.float32(max(1, len(self.terms)))
        for number, target in enumerate(targets):
            ours = np.flatnonzero(nearest == number)
            cosines[ours] = self.likeness(unit(topic[ours] - common), ours, unit(target.whole_topic - common), ours)
        return cosines
