"""Which words share each term's passages, and which stand next to it.

For ten million posts those counts would take many gigabytes. So they are made for a block of terms at a time, from the
parts on disk, and each block is turned into vectors before the next is counted.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from operator import methodcaller
from typing import NamedTuple

import numpy as np
from scipy import sparse

from discovery.index.arrays import Floats, ones_at, pair_counts
from discovery.index.tally import Tally
from discovery.index.threads import in_threads
from discovery.index.uses import SLOT_COLUMNS, Part, Slots
from discovery.index.vectors import FITTED_TERMS, Space
from lexicons import progress

# A term's topic is which of this many common words share its passages.
TOPIC_WORDS = 10_000
# A block holds at most about so many counts, of 8 bytes each. Each block costs a pass, so they grow with the corpus.
_FEWEST_CELLS, _MOST_CELLS, _BLOCKS = 15_000_000, 80_000_000, 8
# So many uses are multiplied at once. With fewer, the time goes into adding up.
_USES_AT_ONCE = 2_000_000
_STRIPS = 8

Block = tuple[slice, sparse.csr_array, sparse.csr_array]
"""Some terms, and their counts of topic words and of slots."""


class Company:
    def __init__(self, tally: Tally, names: Sequence[str], words: int) -> None:
        """The first `words` of the terms' `names` are single words."""
        self._tally, self._own = tally, _own_words(names, min(TOPIC_WORDS, words))

    def learn(self) -> tuple[Space, Space, Floats, Floats]:
        """The spaces of topics and of slots, and each term's vector in them."""
        tally, width = self._tally, self._own.shape[1]
        in_passages = np.maximum((tally.company + tally.uses)[:width] - self._own.T @ tally.uses, 0)
        placed = []
        for rows, topics, slots in self._blocks():
            if not rows.start:
                spaces = Space.fit(topics, in_passages), Space.fit(slots, tally.in_slots)
            placed.append((spaces[0].place(topics), spaces[1].place(slots)))
            del topics, slots
        topic, slot = map(np.concatenate, zip(*placed, strict=True))
        return *spaces, topic, slot

    def topics_in(self, space: Space) -> Floats:
        return np.concatenate([space.place(topics) for _, topics, _ in self._blocks()])

    def _blocks(self) -> Iterator[Block]:
        """The first is of the terms that the spaces are fitted to."""
        tally, size = self._tally, len(self._tally.uses)
        cells = np.minimum(tally.company, self._own.shape[1]) + np.minimum(4 * tally.uses, SLOT_COLUMNS)
        ends = np.cumsum(cells[FITTED_TERMS:])
        room = np.clip(cells.sum() / _BLOCKS, _FEWEST_CELLS, _MOST_CELLS)
        cuts = FITTED_TERMS + np.flatnonzero(np.diff(ends // room, prepend=-1))
        edges = list(pairwise([0, *cuts.tolist(), size]))
        for number, edge in enumerate(edges, 1):
            yield self._block(slice(*edge), f"Learning each term's company, pass {number} of {len(edges)}")

    def _block(self, rows: slice, description: str) -> Block:
        width, own = self._own.shape[1], self._own[rows]
        # Each thread adds up a strip of the block's terms. The strips take about equally long.
        work = np.cumsum(self._tally.company[rows])
        cuts = np.searchsorted(work, np.linspace(0, work[-1], _STRIPS + 1)[1:-1]).tolist()
        strips = [_Strip(slice(*edge), width) for edge in pairwise([0, *cuts, len(work)])]
        parts = progress.track(self._tally.parts(), description, self._tally.segments)
        for gathered in _gathered(in_threads(lambda part: _share(part, rows, width), parts)):
            deque(in_threads(methodcaller("add", gathered), strips), maxlen=0)
        for strip in strips:
            # That a term's own words share its passages says nothing.
            strip.topics -= strip.topics * own[strip.rows]
        return rows, _stacked(strip.topics for strip in strips), _stacked(strip.slots for strip in strips)


class _Gathered(NamedTuple):
    """The uses of a block's terms in some parts."""

    passages_of_term: sparse.csr_array
    words_of_passage: sparse.csr_array
    uses_of_term: sparse.csr_array
    slots_of_use: sparse.csr_array


class _Strip:
    def __init__(self, rows: slice, width: int) -> None:
        self.rows = rows
        self.topics = sparse.csr_array((rows.stop - rows.start, width), dtype=np.float32)
        self.slots = sparse.csr_array((rows.stop - rows.start, SLOT_COLUMNS), dtype=np.float32)

    def add(self, some: _Gathered) -> None:
        self.topics += some.passages_of_term[self.rows] @ some.words_of_passage
        self.slots += some.uses_of_term[self.rows] @ some.slots_of_use


_Share = tuple[sparse.csr_array, sparse.csr_array, Slots]


def _share(part: Part, rows: slice, width: int) -> _Share:
    """Of the passages that hold one of the terms `rows`: those terms, the topic words, and the slots of each use."""
    matrix = part.matrix
    holders = matrix[:, rows]
    passages = np.flatnonzero(np.diff(holders.indptr))
    slots = part.slots().compress((part.term >= rows.start) & (part.term < rows.stop), axis=0)
    return holders[passages], matrix[passages][:, :width], slots


def _gathered(shares: Iterable[_Share]) -> Iterator[_Gathered]:
    def joined() -> _Gathered:
        holders, beside, slots = zip(*waiting, strict=True)
        waiting.clear()
        terms = _stacked(holders)
        uses = ones_at(terms.indices[:, None], terms.shape[1])
        return _Gathered(
            terms.T.tocsr(), _stacked(beside), uses.T.tocsr(), ones_at(np.concatenate(slots), SLOT_COLUMNS)
        )

    waiting: list[_Share] = []
    for share in shares:
        waiting.append(share)
        if sum(holders.nnz + beside.nnz // 8 for holders, beside, _ in waiting) >= _USES_AT_ONCE:
            yield joined()
    if waiting:
        yield joined()


def _stacked(matrices: Iterable[sparse.csr_array]) -> sparse.csr_array:
    return sparse.vstack(list(matrices), format="csr")


def _own_words(names: Sequence[str], columns: int) -> sparse.csr_array:
    """Which topic words are part of each term."""
    ids = {name: at for at, name in enumerate(names[:columns])}
    pairs = np.array([(term, ids[word]) for term, name in enumerate(names) for word in {*name.split()} if word in ids])
    return pair_counts(pairs[:, 0], pairs[:, 1], (len(names), columns))
