"""Coinages are built from the seed and from the target's names: `vaxxie`, `vaxxed` and `unvaxxed`."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from discovery.index.arrays import Floats, pair_counts
from discovery.index.index import Index
from discovery.ranking.traits import coinage
from lexicons.languages.chinese import HAN

# In Chinese, that is a character at the start or end of a word, or two together.
_LETTERS, _CHARACTERS = 4, 2
# A run of letters that this many words have says half as much as a rare one.
_COMMON_RUN = 12
# A coinage is made of its parts on purpose. An ordinary word mostly has them by chance, and counts this much.
_ORDINARY_WORD = 0.2


class Spellings:
    def __init__(self, index: Index) -> None:
        self._runs: dict[str, int] = {}
        words = np.flatnonzero(index.facts.length == 1).tolist()
        pairs = [(at, self._runs.setdefault(run, len(self._runs))) for at in words for run in _runs(index.terms[at])]
        rows, columns = np.array(pairs, np.int64).reshape(-1, 2).T
        self._holds = pair_counts(rows, columns, (len(index), len(self._runs)))
        self._worth = 1 / np.log2(2 + np.bincount(columns, minlength=len(self._runs)) / _COMMON_RUN * 2)
        self._telling = _ORDINARY_WORD + (1 - _ORDINARY_WORD) * coinage(index)

    def likeness(self, words: Mapping[str, float]) -> Floats:
        """For each term, from 0 to 1: how much of its spelling it shares with `words`, whose weights add up."""
        wanted = np.zeros(len(self._runs), np.float32)
        for word, weight in words.items():
            columns = [self._runs[run] for run in _runs(word) if run in self._runs]
            wanted[columns] += weight
        return np.asarray(np.minimum(self._holds @ (wanted.clip(0, 1) * self._worth), 1) * self._telling, np.float32)


spellings_of = lru_cache(maxsize=1)(Spellings)


def _runs(word: str) -> list[str]:
    edged = f"<{word}>"
    size = _CHARACTERS if HAN.fullmatch(word) else _LETTERS
    return list(dict.fromkeys(edged[at : at + size] for at in range(len(edged) - size + 1)))
