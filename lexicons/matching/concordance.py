"""Which texts hold each word, hashtag and symbol, as the `sieve` reads them.

It is made once, whatever the terms. A text that uses a term holds every word of one of the term's keys. So only the
texts with the rarest of those words need to be read, and the sieve would have passed no other.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from lexicons.matching.batch import Batch, Lines
from lexicons.matching.codes import END, SPACE, Codes
from lexicons.matching.sieve import Automaton, Sieve

Rows = NDArray[np.int32]

_WORD = re.compile(b"[^%c]+" % SPACE)


@dataclass(frozen=True)
class _Listing:
    entries: Codes
    """With a space before, between and after them."""
    starts: Rows
    """Where each entry's `texts` begin, and then where the last one's end."""
    texts: NDArray[np.unsignedinteger]


@dataclass(frozen=True)
class Concordance:
    size: int
    words: _Listing
    hashtags: _Listing
    symbols: _Listing

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Concordance":
        batches, size = Batch(texts).and_as_shown(every_link=True), len(texts)
        return cls(
            size,
            _listed([lines for one in batches for lines in (one.words(), one.with_signs_as_letters())], size),
            _listed([one.hashtags() for one in batches], size),
            _listed([_spaced(one.symbols()) for one in batches], size),
        )

    def to_data(self) -> tuple[int, list[list[bytes]]]:
        listings = self.words, self.hashtags, self.symbols
        return self.size, [[values.tobytes() for values in vars(listing).values()] for listing in listings]

    @classmethod
    def from_data(cls, size: int, listings: list[list[bytes]]) -> "Concordance":
        def read(entries: bytes, starts: bytes, texts: bytes) -> _Listing:
            kind = np.min_scalar_type(size)
            return _Listing(
                np.frombuffer(entries, np.uint8), np.frombuffer(starts, np.int32), np.frombuffer(texts, kind)
            )

        return cls(size, *(read(*listing) for listing in listings))


class Lookup:
    """A sieve's terms, to look up in any number of concordances."""

    def __init__(self, sieve: Sieve) -> None:
        self._needs_all = bool(sieve.without_keys)
        self._words = _Pieces([_words_of(key) for key, _ in sieve.word_keys])
        self._hashtags = _Pieces([[key] for key, _ in sieve.hashtag_keys])
        self._symbols = _Pieces([[bytes([code]) for code in key] for key, _ in sieve.symbol_keys], stretchable=False)

    def suspects(self, concordance: Concordance) -> Rows:
        """In order, the indexes of at least those texts that use one of the terms."""
        is_suspect = np.full(concordance.size, self._needs_all)
        is_suspect[self._words.texts(concordance.words)] = True
        is_suspect[self._hashtags.texts(concordance.hashtags)] = True
        is_suspect[self._symbols.texts(concordance.symbols)] = True
        return np.flatnonzero(is_suspect).astype(np.int32)


class _Pieces:
    def __init__(self, keys: Sequence[Sequence[bytes]], *, stretchable: bool = True) -> None:
        """Each key is given as the pieces that a text must hold."""
        numbers: dict[bytes, int] = {}
        self._keys = [[numbers.setdefault(piece, len(numbers)) for piece in key] for key in keys]
        self._count, self._automaton = len(numbers), Automaton(numbers.items(), stretchable=stretchable)

    def texts(self, listing: _Listing) -> NDArray[np.unsignedinteger]:
        """Those that hold the rarest piece of some key."""
        ends = np.flatnonzero(listing.entries == SPACE)[1:]
        found = self._automaton.search(Lines(listing.entries, ends, range(len(ends))))
        entries, pieces = np.array(list(found), np.intp).reshape(-1, 2).T
        counts = np.bincount(pieces, np.diff(listing.starts)[entries], self._count).tolist()
        rarest = [min(key, key=counts.__getitem__) for key in self._keys]
        wanted = entries[np.isin(pieces, rarest)].tolist()
        return np.concatenate(
            [listing.texts[:0], *(listing.texts[slice(*listing.starts[at : at + 2])] for at in wanted)]
        )


def _words_of(key: bytes) -> list[bytes]:
    """Each with the spaces that stand beside it."""
    return [key[max(word.start() - 1, 0) : word.end() + 1] for word in _WORD.finditer(key)]


def _spaced(symbols: Lines) -> Lines:
    """Each symbol as a word of its own."""
    codes = np.column_stack([symbols.codes, np.full_like(symbols.codes, SPACE)]).ravel()
    codes[2 * symbols.ends] = SPACE
    return Lines(codes, 2 * symbols.ends + 1, symbols.numbers)


def _listed(some: Sequence[Lines], size: int) -> _Listing:
    words, counts = zip(*map(_cut, some), strict=True)
    coded = pa.concat_arrays(words).dictionary_encode()
    starts, found = np.cumsum(np.concatenate([[0], *counts])), coded.indices.to_numpy()
    shape = len(starts) - 1, len(coded.dictionary)
    lines = sparse.csr_array((np.ones(len(found), bool), found, starts.astype(np.int32)), shape).tocsc()
    lines.sum_duplicates()
    entries = b"".join([bytes([SPACE]), *coded.dictionary.to_pylist()]).replace(bytes([END]), bytes([SPACE]))
    numbers = np.concatenate([np.array(one.numbers, np.min_scalar_type(size)) for one in some])
    return _Listing(np.frombuffer(entries, np.uint8), lines.indptr.astype(np.int32), numbers.take(lines.indices))


def _cut(lines: Lines) -> tuple[pa.Array, NDArray[np.intp]]:
    """The words, each with the space after it or with `END` if it is its line's last; and how many each line has."""
    codes = lines.codes.copy()
    codes[lines.ends] = END
    is_kept = codes != SPACE
    is_kept[1:] |= is_kept[:-1] & (codes[:-1] != END)
    codes = codes[is_kept]
    lasts = np.flatnonzero((codes == SPACE) | (codes == END))
    offsets = np.append(0, lasts + 1).astype(np.int32)
    words = pa.Array.from_buffers(pa.binary(), len(lasts), [None, pa.py_buffer(offsets), pa.py_buffer(codes)])
    return words, np.diff(np.flatnonzero(codes[lasts] == END), prepend=-1)
