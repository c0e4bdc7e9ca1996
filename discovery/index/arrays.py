"""Array types, and the few operations on them that counting needs."""

from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Ints = NDArray[np.int64]
Ids = NDArray[np.int32]
Hashes = NDArray[np.uint64]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Flags = NDArray[np.bool_]

_MIX = np.uint64(0x9E3779B97F4A7C15)
# To pick the best before sorting pays where there are so many values for each that is wanted.
_SORTED_WHOLE = 4


def text_hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest())


def scramble(values: Ints | Hashes) -> Hashes:
    """A fixed hash of each value."""
    mixed = (values.astype(np.uint64) + np.uint64(1)) * _MIX
    return np.asarray((mixed ^ (mixed >> np.uint64(29))) * _MIX)


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6)
    return scaled


def pair_counts(rows: Ints | Ids, columns: Ints | Ids, shape: tuple[int, int]) -> sparse.csr_array:
    """How often each row goes with each column."""
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows.astype(np.int32), columns.astype(np.int32))), shape)


def ones_at(columns: NDArray[Any], width: int) -> sparse.csr_array:
    """A row for each row of `columns`, with a 1 in those. To count by multiplying these takes no sorting."""
    starts = np.arange(len(columns) + 1, dtype=np.int32) * columns.shape[1]
    ones = np.ones(columns.size, np.float32)
    return sparse.csr_array((ones, columns.ravel().astype(np.int32), starts), (len(columns), width))


def distinct(values: NDArray[Any]) -> NDArray[Any]:
    """As `np.unique`, which hashes whole numbers and is several times slower for it."""
    ordered = np.sort(values)
    return ordered[np.append(True, ordered[1:] != ordered[:-1])] if len(ordered) else ordered


def place_in_group(groups: Ints | Ids) -> Ints:
    """0 for the first of each run of equal values, 1 for the second, and so on."""
    places = np.arange(len(groups))
    return places - np.maximum.accumulate(np.where(np.diff(groups, prepend=-1) != 0, places, 0))


def best(values: Floats, count: int) -> Ints:
    """Where the highest values are, highest first. Of equal values the earlier comes first."""
    falling = -values
    if not 0 < count < len(values) // _SORTED_WHOLE:
        return np.argsort(falling, kind="stable")[:count]
    # Put this way, it keeps them all if too few are numbers.
    leading = np.flatnonzero(~(falling > np.partition(falling, count - 1)[count - 1]))
    return leading[np.argsort(falling[leading], kind="stable")[:count]]
