"""Segments as they are counted: in one vocabulary, cut into passages, and with copied sentences marked.

A retweet, a quoted line and a pasted paragraph all repeat sentences. Each sentence counts in its earliest post only, so
adding later posts changes nothing that was counted before.
"""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from discovery.index.arrays import Flags, Hashes, Ids, Ints, scramble
from discovery.index.engine import query
from discovery.index.segment import Segment
from discovery.index.tables import Columns
from discovery.index.threads import Result, in_threads
from discovery.index.vocabulary import Vocabulary
from lexicons import progress

# Words further apart than about this say little about each other, so a long post is cut into equal passages.
PASSAGE_TOKENS = 50
# Different people write the same shorter sentence without copying it.
_SHORTEST_COPY = 5
_REPOST_MARK = "rt"
_COPIES = """
    SELECT segment, sentence FROM rows
    WHERE wording IN (SELECT wording FROM rows GROUP BY wording HAVING count(*) > 1)
    QUALIFY row_number() OVER (PARTITION BY wording ORDER BY moment, ticket, segment, sentence) > 1
    ORDER BY segment
"""


class Run:
    """A value for each token of a segment."""

    def __init__(self, segment: Segment, vocabulary: Vocabulary, word_of_form: Ids, copies: Ids) -> None:
        self.segment, self._vocabulary, self._word_of_form = segment, vocabulary, word_of_form
        self._tokens = segment.tokens()
        self.words: Ids = word_of_form.take(self._tokens)
        self.opens_sentence: Flags = np.roll(vocabulary.ends_sentence.take(self.words), 1)
        lengths = np.diff(np.flatnonzero(self.opens_sentence), append=len(self.words))
        counted = np.ones(len(lengths), bool)
        counted[copies] = False
        self.counted: Flags = np.repeat(counted, lengths)

    def inflected(self, tokens: Ints) -> Flags:
        return self._vocabulary.inflected(self.segment.forms()[0], self._word_of_form).take(self._tokens[tokens])

    def capital(self, tokens: Ints) -> Flags:
        return self.segment.forms()[1].take(self._tokens[tokens])


class Layout(NamedTuple):
    post: Ids
    place: Ids
    """Its number within its post."""
    passage: Ids


class Runs:
    """Can be gone through many times, and holds only a few segments' arrays at a time."""

    def __init__(self, segments: Sequence[Segment], vocabulary: Vocabulary, scratch: Path) -> None:
        self.segments, self._vocabulary = segments, vocabulary
        self._telling = vocabulary.wordlike & np.array([word != _REPOST_MARK for word in vocabulary.words])
        self._word_of_form = vocabulary.read_segments(segments)
        copies = query(_COPIES, self.each(self._sentences, "Listing sentences"), scratch, "Finding copies")
        self._copies = np.split(copies["sentence"], np.searchsorted(copies["segment"], range(1, len(segments))))

    def __len__(self) -> int:
        return len(self.segments)

    def __getitem__(self, number: int) -> Run:
        return Run(self.segments[number], self._vocabulary, self._word_of_form[number], self._copies[number])

    def each(self, work: Callable[[int], Result], description: str) -> Iterator[Result]:
        """One pass. `work` is given each segment's number, and may run in any thread."""
        return progress.track(in_threads(work, range(len(self))), description, len(self))

    def _sentences(self, number: int) -> Columns:
        segment = self.segments[number]
        words, keys = self._word_of_form[number].take(segment.tokens()), segment.keys("moment", "ticket")
        ends, telling = np.flatnonzero(self._vocabulary.ends_sentence.take(words)), self._telling.take(words)
        closes_post = words[ends] == 0
        post = np.cumsum(closes_post) - closes_post
        lengths = np.diff(np.cumsum(telling, dtype=np.int32)[ends], prepend=0)
        wording = _sums(scramble(words[telling].astype(np.int64) << 20 | _places(lengths)), lengths)
        whole_post = _sums(wording, np.bincount(post))
        # A short sentence is a copy only if its whole post is.
        wording = np.where(lengths < _SHORTEST_COPY, scramble(whole_post[post]) + wording, wording)
        kept = np.flatnonzero(lengths)
        return {
            "segment": np.full(len(kept), number, np.int32),
            "sentence": kept.astype(np.int32),
            "wording": wording[kept],
            "moment": keys["moment"][post[kept]],
            "ticket": keys["ticket"][post[kept]],
        }


def cut_into_passages(words: Ids) -> Layout:
    """Each token's post, its place in that post, and its passage."""
    lengths = np.diff(np.flatnonzero(words == 0), prepend=-1)
    parts = -(-lengths // PASSAGE_TOKENS)
    whole, pieces, piece = np.repeat(lengths, parts), np.repeat(parts, parts), _places(parts)
    sizes = -(-(piece + 1) * whole // pieces) + (-piece * whole // pieces)
    return Layout(_numbered(lengths), _places(lengths), _numbered(sizes))


def _numbered(lengths: Ints) -> Ids:
    """For stretches of these lengths, the number of the stretch that each item is in."""
    return np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)


def _places(lengths: Ints) -> Ids:
    """Each item's number within its stretch."""
    starts = (np.cumsum(lengths) - lengths).astype(np.int32)
    return np.arange(lengths.sum(), dtype=np.int32) - np.repeat(starts, lengths)


def _sums(values: Hashes, lengths: Ints) -> Hashes:
    """Of each stretch. They wrap around, as hashes may."""
    running = np.concatenate([np.zeros(1, np.uint64), np.cumsum(values)])
    return np.asarray(np.diff(running[np.concatenate([[0], np.cumsum(lengths)])]), np.uint64)
