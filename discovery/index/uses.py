"""Where terms stand in one segment, and among which words."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from discovery.index.arrays import Hashes, Ids, Ints, pair_counts
from discovery.index.tables import read_columns, write_columns

Slots = NDArray[np.int16]
"""A row for each use: the tokens around it, each as a column of the slot space."""

SLOT_OFFSETS = (-2, -1, 1, 2)
_REACH = max(SLOT_OFFSETS)
# Only the commonest words and signs say what sort of slot it is. All others share the last column of their place.
SLOT_WORDS = 3000
SLOT_COLUMNS = len(SLOT_OFFSETS) * SLOT_WORDS


@dataclass(frozen=True)
class Passages:
    post: Ids
    """Its post's row in the segment."""
    ticket: Hashes
    thread: Hashes
    """A post that has no thread is a thread to itself."""
    size: Ids
    """How many terms it holds."""


@dataclass(frozen=True)
class Part:
    """One segment's share of the index: each term's first use in each passage, copied sentences aside.

    Uses are in the order of their passages, and then of their terms. What only a few passes need is not kept in memory.
    """

    folder: Path
    number: int
    terms: int

    @property
    def passages(self) -> Passages:
        return Passages(**read_columns(self._path("passages")))

    @cached_property
    def term(self) -> Ids:
        return self._column("uses")

    def place(self) -> Ids:
        """The number, within its post, of each use's first token."""
        return self._column("places")

    def slots(self) -> Slots:
        return self._column("slots")

    @cached_property
    def starts(self) -> Ids:
        """Where each passage's uses begin, and then where the last one's end."""
        return np.concatenate([[0], np.cumsum(self.passages.size)]).astype(np.int32)

    @property
    def matrix(self) -> sparse.csr_array:
        """A row for each passage, with a 1 for each term in it."""
        ones = np.ones(len(self.term), np.float32)
        return sparse.csr_array((ones, self.term, self.starts), (len(self.starts) - 1, self.terms))

    def save(self, passages: Passages, terms: Ints, places: Ids, slots: Slots) -> None:
        write_columns(self._path("passages"), vars(passages))
        for name, values in {"uses": terms.astype(np.int32), "places": places, "slots": slots}.items():
            write_columns(self._path(name), {name: values})

    def _column(self, name: str) -> NDArray[Any]:
        return read_columns(self._path(name))[name]

    def _path(self, table: str) -> Path:
        return self.folder / f"{table}-{self.number}.arrows"


def slots_at(words: Ids, firsts: Ints, lasts: Ints) -> Slots:
    # Past either end there is the empty word, as there is between posts.
    padded = np.pad(np.minimum(words, SLOT_WORDS - 1).astype(np.int16), _REACH)
    slots = np.empty((len(firsts), len(SLOT_OFFSETS)), np.int16)
    for side, offset in enumerate(SLOT_OFFSETS):
        places = (firsts if offset < 0 else lasts) + (_REACH + offset)
        # A token two places away may be another post's.
        same_post = abs(offset) == 1 or padded[places - np.sign(offset)] > 0
        slots[:, side] = side * SLOT_WORDS + padded[places] * same_post
    return slots


def slot_counts(owners: Ints | Ids, slots: Slots, size: int) -> sparse.csr_array:
    """A row for each owner, with how often each word stands in each place around its uses."""
    return pair_counts(
        np.repeat(owners.astype(np.int32), slots.shape[1]), slots.ravel().astype(np.int32), (size, SLOT_COLUMNS)
    )
