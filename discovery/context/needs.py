"""What the context method needs from outside."""

from collections.abc import Callable, Sequence
from typing import Protocol

from discovery.context.corpus import Floats
from lexicons.types import Use

Scorer = Callable[[Floats], Floats]
"""Scores vectors, from 0 (regular) to 1 (coded)."""

CODED = 0.5


class FitScorer(Protocol):
    def __call__(self, coded: Floats, regular: Floats) -> Scorer:
        """Fit CODE's general layer to labelled vectors."""


class Reader(Protocol):
    """A pretrained detector. It reads a use far better than the slot space does, and far more slowly."""

    def encode(self, uses: Sequence[Use]) -> Floats:
        """Asking again for a use must cost nothing."""

    def scores(self, vectors: Floats) -> Floats:
        """By its own general layer, which knows only the domain that it was trained on."""
