"""A corpus as arrays, with repetition taken out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from discovery.context.tokens import Tokenised, is_wordlike, token_spans
from lexicons.terms import base_form
from lexicons.types import Post, Use

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]

# With fewer authors than this, such as in one channel's export, counting authors would leave nothing to count.
_FEWEST_AUTHORS = 20
_SHARED_NAMES = frozenset(["anonymous", "anon", "unknown"])


@dataclass(frozen=True)
class Corpus:
    """`tokens` holds each distinct post once, with a boundary before the first and after each.

    Posts from `baseline_start` on are only there to be compared against.
    """

    posts: Sequence[Post]
    baseline_start: int
    words: list[str]
    tokens: NDArray[np.int32]
    bases: list[str]
    base_of_word: NDArray[np.int32]
    origins: Ints
    """Each post's place among the posts that were given."""

    @classmethod
    def without_copies(cls, posts: Sequence[Post], tokenised: Tokenised, baseline_start: int | None = None) -> "Corpus":
        """Keep the first of posts that differ only in case, punctuation, links, handles or a leading RT."""
        baseline_start = len(posts) if baseline_start is None else baseline_start
        words = tokenised.words
        telling = np.array([is_wordlike(word) and word != "rt" for word in words])
        runs = np.split(tokenised.tokens, np.flatnonzero(tokenised.tokens == 0)[:-1] + 1)
        first: dict[tuple[bool, bytes], int] = {}
        for at, run in enumerate(runs):
            first.setdefault((at < baseline_start, run[telling[run]].tobytes()), at)
        origins = np.array(list(first.values()))
        seen, bases = set(words), dict[str, int]()
        base_forms = ((base_form(word, seen) if word[0].isalpha() else word) or word for word in words)
        base_of_word = np.array([bases.setdefault(base, len(bases)) for base in base_forms], np.int32)
        tokens = np.concatenate([np.zeros(1, np.int32), *(runs[at] for at in origins)])
        kept = [posts[at] for at in origins]
        return cls(kept, int((origins < baseline_start).sum()), words, tokens, list(bases), base_of_word, origins)

    @property
    def size(self) -> int:
        """The number of tokens before the baseline posts."""
        return int(self.boundaries[self.baseline_start])

    @cached_property
    def boundaries(self) -> Ints:
        return np.flatnonzero(self.tokens == 0)

    @cached_property
    def post_of(self) -> NDArray[np.int32]:
        """Each token's post."""
        return np.clip(np.cumsum(self.tokens == 0, dtype=np.int32) - 1, 0, len(self.posts) - 1)

    @cached_property
    def voice_of_post(self) -> Ints:
        """A voice is what counts once: an author where the corpus names them, else a post."""
        authors = Counter(
            post.author for post in self.posts if post.author and post.author.lower() not in _SHARED_NAMES
        )
        named = authors if len(authors) >= _FEWEST_AUTHORS else {}
        voices: dict[object, int] = {}
        keys = (post.author if post.author in named else at for at, post in enumerate(self.posts))
        return np.array([voices.setdefault(key, len(voices)) for key in keys])

    @cached_property
    def base_tokens(self) -> NDArray[np.int32]:
        return self.base_of_word[self.tokens]

    def use(self, term: str, position: int, length: int) -> Use:
        """The `length` tokens from `position`, as a span of their post's text."""
        post = self.post_of[position]
        text, first = self.posts[post].text, position - self.boundaries[post] - 1
        spans = token_spans(text)
        return Use(term, text, int(spans[first, 0]), int(spans[first + length - 1, 1]))

    def locate(self, post: int, uses: Sequence[Use]) -> Iterator[tuple[Use, tuple[int, int]]]:
        """Each of a post's uses, with its position and length in tokens."""
        spans = token_spans(self.posts[post].text)
        for use in uses:
            first = int(spans[:, 1].searchsorted(use.start, "right"))
            last = int(spans[:, 0].searchsorted(use.end))
            if last > first:
                yield use, (int(self.boundaries[post]) + 1 + first, last - first)
