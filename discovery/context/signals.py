"""The signals that rank a term, and their weights.

A term's score is a weighted sum. The starting weights come from words planted in the training corpora, rounded. Given
enough seeds or rejections, they move towards whatever sets those terms apart in this corpus.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, logsumexp

from discovery.context.corpus import Floats, Ints
from discovery.context.index import Index
from discovery.context.likeness import Likeness

# Beyond about seven times the ordinary rate, more over-use marks the corpus's jargon as much as its code.
_TELLING_OVERUSE = 2.0
# More uses than this make a term no likelier to be code.
_TELLING_USES = 50
# Unrelated words have cosines up to about this.
_UNRELATED = 0.1
# Fewer seeds than this mislead the weights more than they inform them.
_FEWEST_TEACHING_SEEDS = 5
# How firmly the weights hold to their starting values, against the evidence of each seed.
_STIFFNESS = 4.0
# A rejected term is pushed to score below the term at this rank.
_REVIEWED_RANK = 50


@dataclass(frozen=True)
class Signal:
    values: Floats
    weight: float
    reason: str | None = None
    """What a high value says, where that is worth telling."""


def term_signals(index: Index, likeness: Likeness | None) -> list[Signal]:
    profile, terms = index.profile, index.terms
    ordinary = "the baseline posts" if len(terms.baseline_uses) else "ordinary English"
    # A word for a group of people needs a plural, whether or not it had one.
    for_people = likeness.for_people if likeness else 0.0
    signals = [
        Signal(np.minimum(profile.overuse, _TELLING_OVERUSE), 2.5, f"Used far more here than in {ordinary}."),
        Signal(profile.departure, 3.5 if likeness else 7.0, f"Its contexts differ from those in {ordinary}."),
        Signal(profile.plural_excess, 0.6 + 1.2 * for_people, "Its plural is unusually common here."),
        Signal(np.log(np.minimum(terms.counts, _TELLING_USES), dtype=np.float32), 1.2),
        Signal(profile.noun, 5.5),
        Signal(profile.harmless, 1.2),
        Signal(profile.generic, -2.0),
        Signal(profile.unlikely_disguise, -2.0),
        Signal(profile.looseness, -0.5),
        Signal(profile.borrowed_overuse, -0.7),
        # These favour nothing until seeds show that they matter.
        Signal(profile.overuse, 0.0),
        Signal(profile.salience, 0.0, "Often the most unusual term in its post."),
        Signal((terms.lengths > 1).astype(np.float32), 0.0),
        Signal(np.log10(1 + profile.ordinary_rate * 1e6), 0.0),
    ]
    if likeness:
        signals += [
            Signal(likeness.closeness, 3.0, "Stands in the same slots as the seeds' coded uses."),
            Signal(likeness.excess, 0.3, "Many of its uses resemble the seeds' coded uses."),
            Signal(np.maximum(likeness.overtness, _UNRELATED), -5.0),
            Signal(likeness.topicality, -6.0),
            Signal(profile.person, -2.5 * for_people),
            Signal(likeness.kinship, 1.5, "Its ordinary meaning is of a kind with a seed's."),
            Signal(likeness.company, 0.8, "Shares posts with the seeds more often than chance."),
        ]
    return signals


def contributions(signals: list[Signal], accepted: Ints, rejected: Ints) -> Floats:
    """A row for each term: what each signal adds to its score, against the average term."""
    values = np.stack([signal.values for signal in signals], axis=1).astype(np.float64)
    spread = values.std(axis=0) + 1e-3
    values = (values - values.mean(axis=0)) / spread
    start = np.array([signal.weight for signal in signals]) * spread
    accepted = accepted if len(accepted) >= _FEWEST_TEACHING_SEEDS else accepted[:0]
    reviewed = values[np.argsort(-values @ start)[:_REVIEWED_RANK]].mean(axis=0)

    def loss(change: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        """How unlikely the seeds are as draws from a softmax over all terms, and the rejected to rank as they do."""
        scores = values @ (start + change)
        total = logsumexp(scores)
        lead = (values[rejected] - reviewed) @ (start + change)
        cost = (total - scores[accepted]).sum() + np.logaddexp(0, lead).sum() + _STIFFNESS * change @ change
        slope = len(accepted) * np.exp(scores - total) @ values - values[accepted].sum(axis=0)
        return cost, slope + expit(lead) @ (values[rejected] - reviewed) + 2 * _STIFFNESS * change

    change = minimize(loss, np.zeros(len(signals)), jac=True, method="L-BFGS-B").x
    return np.asarray(values * (start + change), np.float32)
