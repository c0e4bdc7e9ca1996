"""Every word and phrase that could be a candidate, with its independent uses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from discovery.context.corpus import Corpus, Flags, Ints
from discovery.context.tokens import is_wordlike
from lexicons.types import Use
from lexicons.wordlists import function_words

LONGEST_PHRASE = 4
# Fewer independent uses than this cannot be told from a slip of the pen.
FEWEST_USES = 3
# Bounds time and memory on a large corpus, where the rarest phrases then go unranked.
MOST_TERMS_A_LENGTH = 30_000

_MIX = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Spans:
    """Runs of tokens in a corpus, each belonging to an owner such as a term or a seed."""

    owner: Ints
    position: Ints
    length: Ints

    def __len__(self) -> int:
        return len(self.owner)

    def __getitem__(self, rows: Ints | Flags | slice) -> "Spans":
        return Spans(self.owner[rows], self.position[rows], self.length[rows])

    def __add__(self, other: "Spans") -> "Spans":
        return Spans(*(np.concatenate([mine, getattr(other, name)]) for name, mine in vars(self).items()))

    def shuffled(self) -> "Spans":
        """Grouped by owner, and within an owner in a fixed random order, so that any first few are a fair sample."""
        return self[np.lexsort((scramble(self.position), self.owner))]

    def first(self, most: int) -> Flags:
        """Which rows are among their owner's first `most`. Rows must be grouped by owner."""
        place = np.arange(len(self)) - np.searchsorted(self.owner, self.owner)
        return place < most

    def turn_order(self) -> Ints:
        """Each owner's first row, then each owner's second, and so on."""
        return np.argsort(np.arange(len(self)) - np.searchsorted(self.owner, self.owner), kind="stable")

    def in_turns(self) -> "Spans":
        return self[self.turn_order()]

    def tokens(self) -> tuple[Ints, Ints]:
        """The row and the position of every token in every span."""
        rows = np.repeat(np.arange(len(self)), self.length)
        return rows, self.position[rows] + np.arange(len(rows)) - (np.cumsum(self.length) - self.length)[rows]

    def marks(self, corpus: Corpus) -> Flags:
        """Which of the corpus's tokens lie in a span."""
        marked = np.zeros(len(corpus.tokens), bool)
        marked[self.tokens()[1]] = True
        return marked

    def as_uses(self, corpus: Corpus, names: Sequence[str]) -> list[Use]:
        rows = zip(self.owner.tolist(), self.position.tolist(), self.length.tolist(), strict=True)
        return [corpus.use(names[owner], position, length) for owner, position, length in rows]

    def touch(self, marked: Flags) -> Flags:
        """Which spans hold a marked token."""
        rows, positions = self.tokens()
        return np.bincount(rows, marked[positions], len(self)) > 0


NO_SPANS = Spans(*(np.zeros(0, np.int64),) * 3)


@dataclass(frozen=True)
class Terms:
    """`names[t]` is term t's base form. `uses` is shuffled; `uses.owner` is the term."""

    names: list[str]
    uses: Spans
    baseline_uses: Spans

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.uses.owner, minlength=len(self.names))

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.counts) - self.counts

    @cached_property
    def lengths(self) -> Ints:
        return self.uses.length[self.starts]

    @cached_property
    def ids(self) -> dict[str, int]:
        return {name: term for term, name in enumerate(self.names)}

    def uses_of(self, term: int) -> Spans:
        return self.uses[self.starts[term] : self.starts[term] + self.counts[term]]


def find_terms(corpus: Corpus) -> Terms:
    names: list[str] = []
    uses = baseline_uses = NO_SPANS
    for found in phrase_spans(corpus):
        here, before = (independent(corpus, found[(found.position < corpus.size) == side]) for side in (True, False))
        counts = np.bincount(here.owner, minlength=found.owner.max(initial=0) + 1)
        kept = np.argsort(-counts, kind="stable")[: min(MOST_TERMS_A_LENGTH, int((counts >= FEWEST_USES).sum()))]
        term_of = np.full(len(counts), -1)
        term_of[kept] = len(names) + np.arange(len(kept))
        here, before = (
            Spans(term_of[part.owner], part.position, part.length)[term_of[part.owner] >= 0].shuffled()
            for part in (here, before)
        )
        names += spell(corpus, here[here.first(1)])
        uses, baseline_uses = uses + here, baseline_uses + before
    return Terms(names, uses, baseline_uses)


def phrase_spans(corpus: Corpus, fewest: int = FEWEST_USES) -> Iterator[Spans]:
    """For each length, the runs of words that recur and neither start nor end with a function word."""
    wordlike = np.array([is_wordlike(word) for word in corpus.words])[corpus.tokens]
    content = wordlike & np.array([not is_function_word(word) for word in corpus.words])[corpus.tokens]
    positions, keys = np.flatnonzero(content), np.zeros(int(content.sum()), np.uint64)
    for length in range(1, LONGEST_PHRASE + 1):
        going_on = wordlike[positions + length - 1]
        positions = positions[going_on]
        keys = scramble(keys[going_on] + corpus.base_tokens[positions + length - 1].astype(np.uint64))
        _, owners, counts = np.unique(keys, return_inverse=True, return_counts=True)
        recurs = counts[owners] >= fewest
        positions, keys, owners = positions[recurs], keys[recurs], owners[recurs]
        yield Spans(owners, positions, np.full(len(positions), length))[content[positions + length - 1]]


def independent(corpus: Corpus, spans: Spans) -> Spans:
    """For each owner, one span for each voice, and one for each wording of the tokens around it."""
    spans = spans.shuffled()
    wording = np.zeros(len(spans), np.uint64)
    for side, step in ((spans.position, -1), (spans.position + spans.length - 1, 1)):
        inside = np.ones(len(spans), bool)
        for distance in (1, 2, 3):
            neighbours = corpus.tokens.take(side + step * distance, mode="clip") * inside
            wording, inside = scramble(wording + neighbours.astype(np.uint64)), neighbours > 0
    kept = np.arange(len(spans))
    for key in (wording, corpus.voice_of_post[corpus.post_of[spans.position]].astype(np.uint64)):
        kept = np.sort(kept[np.unique(scramble(spans.owner[kept]) + key[kept], return_index=True)[1]])
    return spans[kept]


def spell(corpus: Corpus, spans: Spans) -> list[str]:
    return [
        " ".join(corpus.bases[base] for base in corpus.base_tokens[start : start + length])
        for start, length in zip(spans.position.tolist(), spans.length.tolist(), strict=True)
    ]


def is_function_word(word: str) -> bool:
    return word in function_words() or "'" in word or word == "rt" or (len(word) == 1 and word.isascii())


def scramble(values: Ints | NDArray[np.uint64]) -> NDArray[np.uint64]:
    """A fixed hash of each value."""
    mixed = (values.astype(np.uint64) + np.uint64(1)) * _MIX
    return np.asarray((mixed ^ (mixed >> np.uint64(29))) * _MIX)
