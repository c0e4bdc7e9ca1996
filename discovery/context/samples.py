"""Which of a term's uses get a score of their own."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from discovery.context.corpus import Flags, Floats, Ints
from discovery.context.index import Index


@dataclass(frozen=True)
class Look:
    """How many uses of a term to read. The likeliest ones are what finds a word that is coded one time in ten."""

    random: int
    likeliest: int = 0


@dataclass(frozen=True)
class Judged:
    """Scored rows of `Index.read_uses`. Those in `random` are a fair sample of their term's uses."""

    rows: Ints
    scores: Floats
    random: Flags


def judge_terms(
    index: Index, terms: Ints, look: Look, likelihood: Floats | None, score_rows: Callable[[Ints], Floats]
) -> dict[int, Judged]:
    chosen = choose_rows(index, terms, look, likelihood)
    every_row = np.concatenate([np.zeros(0, np.int64), *chosen.values()])
    scores = np.zeros(len(index.read_uses), np.float32)
    if len(every_row):
        scores[every_row] = score_rows(every_row)
    return {term: Judged(rows, scores[rows], np.arange(len(rows)) < look.random) for term, rows in chosen.items()}


def choose_rows(index: Index, terms: Ints, look: Look, likelihood: Floats | None = None) -> dict[int, Ints]:
    """Each term's random rows of `Index.read_uses`, then its likeliest others."""
    chosen = {}
    for term in terms.tolist():
        rows = np.arange(*np.searchsorted(index.read_uses.owner, [term, term + 1]))
        rest = rows[look.random :]
        extra = rest[:0] if likelihood is None else rest[np.argsort(-likelihood[rest], kind="stable")[: look.likeliest]]
        chosen[term] = np.concatenate([rows[: look.random], extra])
    return chosen
