"""Vectors learnt from the corpus itself: positive pointwise mutual information, reduced by SVD.

They know the corpus's coinages, which pretrained vectors do not. Being a function of counts, they do not depend on the
order of the posts, and any set of uses, such as a seed's coded ones, can be given a vector afterwards.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse

from discovery.index.arrays import Doubles, Floats, unit
from discovery.index.tables import read_columns, write_columns
from discovery.index.threads import in_threads

DIMENSIONS = 160
# The axes are found from the commonest terms, and the others are placed on them.
FITTED_TERMS = 6000
_POWER_STEPS = 2
_ROWS_AT_ONCE = 1000
# With more than this share of its cells filled, a matrix multiplies faster with its zeros written out.
_DENSE = 0.08
# Flattens the contexts' shares, so that a rare context is not a surprise wherever it occurs (Levy et al. 2015).
_SMOOTHING = 0.75


@dataclass(frozen=True)
class Space:
    shares: Floats
    """How common each context is."""
    axes: Floats
    centre: Floats

    @classmethod
    def fit(cls, counts: sparse.csr_array, totals: Doubles) -> "Space":
        """`counts` has a row for each fitted term and a column for each context. `totals` are of all terms."""
        shares = (totals + 1) ** _SMOOTHING
        shares = (shares / shares.sum()).astype(np.float32)
        slices = list(in_threads(lambda rows: _surprises(rows, shares), _slices(counts)))
        axes = np.random.default_rng(0).standard_normal((len(shares), DIMENSIONS), np.float32)
        for _ in range(_POWER_STEPS + 1):
            axes = np.linalg.qr(sum(in_threads(partial(_there_and_back, axes), slices)))[0]
        placed = np.concatenate(list(in_threads(lambda rows: rows @ axes, slices)))
        squares, turn = np.linalg.eigh(placed.T @ placed)
        # Halfway to whitening, or the first few axes would outweigh all others.
        turn = turn / np.maximum(squares, 1e-3 * squares.max() + 1e-9) ** 0.25
        return cls(shares, (axes @ turn).astype(np.float32), unit(placed @ turn).mean(axis=0).astype(np.float32))

    def place(self, counts: sparse.csr_array) -> Floats:
        """A unit vector for each row of counts, or zeros for an empty row."""
        products = in_threads(lambda rows: _surprises(rows, self.shares) @ self.axes, _slices(counts))
        placed = unit(np.concatenate(list(products)))
        return unit(placed - self.centre * placed.any(axis=1, keepdims=True))

    def save(self, path: Path) -> None:
        """The centre is the last row."""
        write_columns(
            path, {"share": np.append(self.shares, np.float32(0)), "axes": np.vstack([self.axes, self.centre])}
        )

    @classmethod
    def load(cls, path: Path) -> "Space":
        columns = read_columns(path)
        return cls(columns["share"][:-1], columns["axes"][:-1], columns["axes"][-1])


def _there_and_back(axes: Floats, rows: sparse.csr_array | Floats) -> Floats:
    return np.asarray(rows.T @ (rows @ axes))


def _slices(counts: sparse.csr_array) -> Iterator[sparse.csr_array]:
    """Some rows at a time, which keeps the temporary arrays small."""
    return (counts[start : start + _ROWS_AT_ONCE] for start in range(0, max(1, counts.shape[0]), _ROWS_AT_ONCE))


def _surprises(counts: sparse.csr_array, shares: Floats) -> sparse.csr_array | Floats:
    rows = _surprise(counts, shares)
    return rows.toarray() if rows.nnz > _DENSE * rows.shape[0] * rows.shape[1] else rows


def _surprise(counts: sparse.csr_array, shares: Floats) -> sparse.csr_array:
    """Rows of unit length."""
    rows = sparse.csr_array(counts, dtype=np.float32, copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    sizes = np.diff(rows.indptr)
    rows.data = np.maximum(np.log(rows.data / np.repeat(rows.sum(axis=1), sizes) / shares[rows.indices]), 0)
    rows.data /= np.repeat(np.sqrt(rows.power(2).sum(axis=1)) + 1e-9, sizes)
    rows.eliminate_zeros()
    return rows
