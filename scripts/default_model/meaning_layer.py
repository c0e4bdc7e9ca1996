"""Fitting how far a meaning moves a score, on words that no stage has taught."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq, minimize
from sklearn.linear_model import LogisticRegression

from detection.encoders.base import Vectors
from detection.encoders.sentences import SentenceEncoder
from detection.layers import CodeModel, Margins
from detection.meanings import EVIDENCE, HOME, KINDS, OTHER, VAGUE, MeaningLayer
from detection.naming import Namer
from detection.tuning import Lesson
from lexicons.documented import FOLDER
from scripts.default_model.labelled import LABELS, table
from scripts.default_model.senses import Sense

_HOME_CATEGORIES = ("hate", "extremism", "drugs")
_KIND_FREEDOM = 30
# People give meanings for words that have both senses in their forum, so uses of other words count for little.
_LONE_SENSE_SHARE = 0.1
# Misses cost more once a word is known to be in coded use, so its own meaning may bring so many times the false alarms.
# Another word's meaning then still brings fewer than none does.
_OWN_MEANING_LEEWAY = 1.25


@dataclass(frozen=True)
class Read:
    """Some lessons, and what a model makes of their uses."""

    lessons: Sequence[Lesson]
    vectors: Vectors
    passages: Vectors
    log_odds: Margins
    """By a general layer that was not fitted to their words."""


@dataclass(frozen=True)
class Questions:
    """Uses, each asked about one meaning or several."""

    evidence: Margins
    chances: Vectors
    """Of each meaning's kinds."""
    asker: NDArray[np.intp]
    truth: NDArray[np.bool_]
    shares: Margins
    """How much each use counts among them."""
    weight: float

    def answers(self, weights: Vectors) -> Margins:
        """For each use, the log-odds of its best meaning."""
        best = np.full(len(self.truth), -np.inf)
        np.maximum.at(best, self.asker, (self.chances @ weights * self.evidence[:, : weights.shape[1]]).sum(axis=1))
        return best

    def false_alarms(self, weights: Vectors) -> float:
        return self._mean(self.answers(weights) >= 0, ~self.truth)

    def loss(self, weights: Vectors) -> float:
        losses = np.logaddexp(0, np.where(self.truth, -1, 1) * self.answers(weights))
        return self.weight * sum(self._mean(losses, self.truth == side) for side in set(self.truth))

    def _mean(self, values: Margins | NDArray[np.bool_], among: NDArray[np.bool_]) -> float:
        return float(np.average(values[among], weights=self.shares[among]))


def questions(
    layer: MeaningLayer,
    code: CodeModel,
    read: Read,
    lines: Mapping[str, Vectors],
    weight: float = 1,
    pool: Sequence[str] = (),
) -> Questions:
    """About each use's own word's meanings. With a `pool`, the regular uses are asked about one of those instead."""
    chance, asked = random.Random(0), {}
    for at, one in enumerate(read.lessons):
        if pool and not one.coded:
            asked[at] = [chance.choice(pool)]
        elif not pool and isinstance(one, Sense) and (own := one.right if one.coded else one.wrong):
            asked[at] = list(own)
    rows = [at for at, own in asked.items() for _ in own]
    meanings = layer.centred(np.stack([lines[line] for own in asked.values() for line in own]))
    vectors, truth = read.vectors[rows], np.array([read.lessons[at].coded for at in asked])
    evidence = layer.evidence(read.log_odds[rows], code.standardise(vectors), meanings, read.passages[rows])
    shares = np.array([getattr(read.lessons[at], "contrast", 0) + _LONE_SENSE_SHARE for at in asked])
    asker = np.unique(rows, return_inverse=True)[1]
    return Questions(evidence, layer.kinds.chances(meanings), asker, truth, shares, weight)


def fit_weights(own: Sequence[Questions], strangers: Sequence[Questions], columns: int) -> Vectors:
    """Those of the first `columns` of the evidence. The first of `own` are the forums'.

    The constants are then set by the false alarms that the general layer has with no meaning.
    """
    unmoved = np.eye(1, columns, EVIDENCE.index("general layer"))

    def whole(free: Margins) -> Vectors:
        return np.vstack([free.reshape(-1, columns), unmoved])

    def loss(free: Margins) -> float:
        return sum(one.loss(whole(free)) for one in (*own, *strangers))

    def shifted(weights: Vectors, kind: str, asked: Sequence[Questions], leeway: float = 1) -> Vectors:
        step = np.outer(np.array(KINDS) == kind, np.eye(1, columns, EVIDENCE.index("constant")))
        allowed = [leeway * one.false_alarms(np.tile(unmoved, (len(KINDS), 1))) for one in asked]

        def excess(shift: float) -> float:
            return max(
                one.false_alarms(weights + shift * step) - most for one, most in zip(asked, allowed, strict=True)
            )

        return np.asarray(weights + brentq(excess, -5, 5) * step, dtype=np.float32)

    weights = whole(minimize(loss, np.tile(unmoved[0], len(KINDS) - 1)).x)
    return shifted(shifted(weights, HOME, own[:1], _OWN_MEANING_LEEWAY), OTHER, strangers)


def kinds(sentences: SentenceEncoder, centre: Vectors, dictionary: Sequence[str]) -> Namer:
    """`dictionary` has meanings of any domain."""
    rows = [
        line.split("\t")
        for path in sorted(FOLDER.glob("en/*.tsv"))
        for line in path.read_text("utf-8").splitlines()[1:]
    ]
    lines = [(row[1], HOME if row[3] in _HOME_CATEGORIES else OTHER) for row in rows]
    lines += [(meaning, HOME) for _, meaning in table("meanings.tsv")]
    lines += [(as_typed(meaning), OTHER) for meaning in dictionary]
    lines += [(meaning, VAGUE) for meaning in vague_meanings()[::2] + vague_meanings()[1::4]]
    vectors = sentences.lines([meaning for meaning, _ in lines]) - centre
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    fitted = LogisticRegression(C=_KIND_FREEDOM, class_weight={0: 1, 1: 1, 2: 4}, max_iter=300)
    fitted.fit(vectors, [KINDS.index(kind) for _, kind in lines])
    return Namer(KINDS, fitted.coef_.astype(np.float32), fitted.intercept_.astype(np.float32))


def vague_meanings() -> list[str]:
    return (LABELS / "vague-meanings.txt").read_text(encoding="utf-8").splitlines()


def as_typed(meaning: str) -> str:
    """A dictionary's full stop would give its kind away."""
    return meaning.rstrip(". ")
