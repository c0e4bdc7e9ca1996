"""What the detector makes of a term, from its verdicts on a few uses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from discovery.index.arrays import Doubles, Floats, unit
from discovery.ranking.needs import Verdict

# As if a term also had a use, of this weight, that says nothing of its target.
_DOUBT = 0.3
# No target is rarer than this, or one chance verdict would be proof.
_RAREST_TARGET = 0.01


@dataclass(frozen=True)
class Impression:
    labels: Mapping[str, float]
    """The chances of whom or what the term points at. Their sum is under 1, and more so the less is coded."""
    vector: Floats
    """Of length 1."""

    @classmethod
    def of(cls, verdicts: Sequence[Verdict], weights: Sequence[float] | None = None) -> "Impression":
        """Without `weights`, the surely coded uses count for nearly all."""
        weights = [verdict.score**2 for verdict in verdicts] if weights is None else weights
        labels, vector, total = dict[str, float](), np.zeros(1, np.float32), sum(weights) + _DOUBT
        for verdict, weight in zip(verdicts, weights, strict=True):
            vector = vector + np.float32(weight) * verdict.vector
            for name, chance in verdict.targets.items():
                labels[name] = labels.get(name, 0) + chance * weight / total
        return cls(labels, unit(vector))


def same_target(terms: Sequence[Mapping[str, float]], seeds: Sequence[Mapping[str, float]]) -> Doubles:
    """How much likelier each of the terms' labels is to name its seeds' target than any term's is, as a logarithm.

    So agreeing on a rare target says much, and agreeing on the one that every insult of the forum has says little.
    """
    names = sorted({name for labels in (*terms, *seeds) for name in labels})
    own, wanted = (np.array([[one.get(name, 0) for name in names] for one in side]) for side in (terms, seeds))
    usual = own.sum(axis=0) / max(own.sum(), 1e-9) + _RAREST_TARGET
    usual /= max(usual.sum(), 1e-9)
    own, wanted = (side + (1 - side.sum(axis=1, keepdims=True)) * usual for side in (own, wanted))
    return np.asarray(np.log((own * wanted / usual).sum(axis=1)) if names else np.zeros(len(terms)))
