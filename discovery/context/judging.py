"""Judging the shortlisted terms' uses one by one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from discovery.context.corpus import Flags, Floats, Ints
from discovery.context.index import Index
from lexicons.types import Use

Judge = Callable[[Sequence[Use]], Floats]

# The detector reads this many random uses and this many of the likeliest, first for all terms and then for the best.
# The likeliest uses are what finds a word that is coded one time in ten.
FIRST_LOOK = (5, 3)
SECOND_LOOK = (16, 6)
SECOND_LOOK_TERMS = 40
# Without seeds the scores are only evidence, and do not rank.
UNRANKED_LOOK = (10, 0)


@dataclass(frozen=True)
class Judged:
    """Scored rows of `Index.read_uses`. Those in `random` are a fair sample of their term's uses."""

    rows: Ints
    scores: Floats
    random: Flags


def judge_terms(
    index: Index, terms: Ints, look: tuple[int, int], likelihood: Floats | None, judge: Judge
) -> dict[int, Judged]:
    chosen = {term: _choose(rows_of(index, term), look, likelihood) for term in terms.tolist()}
    every_row = np.concatenate([np.zeros(0, np.int64), *chosen.values()])
    scores = np.zeros(len(index.read_uses), np.float32)
    scores[every_row] = judge(index.read_uses[every_row].as_uses(index.corpus, index.terms.names))
    return {term: Judged(rows, scores[rows], np.arange(len(rows)) < look[0]) for term, rows in chosen.items()}


def already_scored(index: Index, terms: Ints, scores: Floats) -> dict[int, Judged]:
    rows = {term: rows_of(index, term) for term in terms.tolist()}
    return {term: Judged(own, scores[own], np.ones(len(own), bool)) for term, own in rows.items()}


def rows_of(index: Index, term: int) -> Ints:
    return np.arange(*np.searchsorted(index.read_uses.owner, [term, term + 1]))


def _choose(rows: Ints, look: tuple[int, int], likelihood: Floats | None) -> Ints:
    random, likeliest = look
    rest = rows[random:]
    extra = rest[:0] if likelihood is None else rest[np.argsort(-likelihood[rest], kind="stable")[:likeliest]]
    return np.concatenate([rows[:random], extra])
