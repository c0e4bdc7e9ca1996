"""Spending time only on hard uses. Most uses of an everyday word are plainly regular after a few layers."""

from dataclasses import dataclass

from detection.layers import Network


@dataclass(frozen=True)
class Exit:
    depth: int
    """The layers that a use has passed by then."""
    guess: Network
    """From its views there to the vector that the whole encoder would give it."""
    bar: float
    """It leaves with that guess if the guess's log-odds are lower."""
    told_bar: float
    """And, if it has a meaning, lower than this with that meaning."""
