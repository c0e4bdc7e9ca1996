"""Which parts of which posts a report shows."""

from collections.abc import Sequence
from dataclasses import replace

from discovery.results import Example

# Holds nearly every short post whole, and more context than the detector reads around a use.
EXCERPT_LENGTH = 800


def excerpt(example: Example) -> Example:
    """The example, with a long post cut down to the part around the use. Ellipses show the cuts."""
    text, start, end = example.text, example.start, example.end
    if len(text) <= EXCERPT_LENGTH:
        return example
    room = EXCERPT_LENGTH - 2
    first = max(0, min(start - max(0, room - (end - start)) // 2, len(text) - room))
    last = first + room
    before, after = "…" * (first > 0), "…" * (last < len(text))
    shift = len(before) - first
    return replace(example, text=before + text[first:last] + after, start=start + shift, end=min(end, last) + shift)


def extremes(examples: Sequence[Example], high: int, low: int) -> tuple[Example, ...]:
    """The first `high` and the last `low` of examples that are ordered by score."""
    return (*examples[:high], *examples[max(high, len(examples) - low) :])
