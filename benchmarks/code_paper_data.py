"""The CODE paper's protocol on our two data sets: four words (or two) observed, and one never trained on."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from codewords.reading import read_labelled
from detection.layers import layer_key
from detection.splits import post_numbers, validation_mask
from lexicons.types import LabelledUse

# The last word is the unseen one. The observed words of signals-train are its four with the most rows.
WORDS = {
    "signals-train": ("based", "beta", "groomer", "npc", "globalist"),
    "operation-google": ("skype", "google", "skittle"),
}
# The paper's table 2: regular, then coded.
_MOST_TRAINING_ROWS = (300, 50)


@dataclass(frozen=True)
class Experiment:
    name: str
    rows: list[LabelledUse]
    words: NDArray[np.str_]
    training: NDArray[np.bool_]
    validation: NDArray[np.bool_]
    test: NDArray[np.bool_]

    @property
    def observed(self) -> tuple[str, ...]:
        return WORDS[self.name][:-1]

    @property
    def unseen(self) -> str:
        return WORDS[self.name][-1]

    def rows_of(self, mask: NDArray[np.bool_]) -> list[LabelledUse]:
        return list(compress(self.rows, mask))


def load_experiment(folder: Path, name: str) -> Experiment:
    rows = [row for row in read_labelled(folder / f"{name}.jsonl.gz") if layer_key(row.use.term) in WORDS[name]]
    return divide(name, rows)


def divide(name: str, rows: Sequence[LabelledUse]) -> Experiment:
    """At most half of each word's class is for training, validation included. The rest is for testing."""
    words, coded = np.array([layer_key(row.use.term) for row in rows]), np.array([row.coded for row in rows])
    posts = post_numbers(rows)
    # A post with several rows stays in the test set, so that none is on both sides.
    alone = np.bincount(posts)[posts] == 1
    shuffler, learnt = random.Random(0), np.zeros(len(rows), dtype=bool)
    for word in WORDS[name][:-1]:
        for label, most in enumerate(_MOST_TRAINING_ROWS):
            members = (words == word) & (coded == label)
            free = np.flatnonzero(members & alone).tolist()
            learnt[shuffler.sample(free, min(most, members.sum() // 2, len(free)))] = True
    validation = np.zeros_like(learnt)
    validation[learnt] = validation_mask(list(compress(rows, learnt)))
    return Experiment(name, list(rows), words, learnt & ~validation, validation, ~learnt)
