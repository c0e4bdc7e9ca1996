"""Cutting posts into tokens, fast enough to do it to a whole corpus."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import regex
from numpy.typing import NDArray

from lexicons.matching.folding import fold_plainly
from lexicons.nonwords import blank_nonwords

# Stands between posts, and is word 0 of every vocabulary.
BOUNDARY = "\n"
LONGEST_TOKEN = 40
_POSTS_REMEMBERED = 20_000

# A hyphen between words is skipped like a space, so that `alt-right` and `alt right` are one phrase.
_TOKEN = regex.compile(
    r"""
      \#\p{L}\w*+
    | \d++(?:[.,/:]\d++)*+(?:%|(?!\w))
    | [^\W_]++(?:&[^\W_]++|['’](?!s\b)\p{L}++)*+
    | ['’]s\b
    | (?=\p{Extended_Pictographic}|\p{Regional_Indicator})\X
    | \.++ | (?<!\w)- | -(?!\w) | [^\w\s*_-]
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_WORDLIKE = regex.compile(r"#?\w|(?![©®™])\p{Extended_Pictographic}|\p{Regional_Indicator}")
_EMOJI_STYLE = regex.compile(r"[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]")


@dataclass(frozen=True)
class Tokenised:
    """Posts as one run of word ids, with a boundary after each post."""

    words: list[str]
    tokens: NDArray[np.int32]


def tokenise(texts: Sequence[str]) -> Tokenised:
    written: dict[str, int] = {BOUNDARY: 0}
    tokens: list[int] = []
    for text in texts:
        tokens += [written.setdefault(token, len(written)) for token in _TOKEN.findall(blank_nonwords(text))]
        tokens.append(0)
    return join([Tokenised([uniform(token) for token in written], np.array(tokens, dtype=np.int32))])


def join(parts: Sequence[Tokenised]) -> Tokenised:
    """One run under one vocabulary, in order of first appearance."""
    ids: dict[str, int] = {BOUNDARY: 0}
    runs = [np.array([ids.setdefault(w, len(ids)) for w in part.words], np.int32)[part.tokens] for part in parts]
    return Tokenised(list(ids), np.concatenate(runs))


# One run comes back to the same long posts many times.
@lru_cache(maxsize=_POSTS_REMEMBERED)
def token_spans(text: str) -> NDArray[np.int32]:
    """A row of start and end for each token."""
    return np.array([match.span() for match in _TOKEN.finditer(blank_nonwords(text))], np.int32).reshape(-1, 2)


def uniform(token: str) -> str:
    token = token[:LONGEST_TOKEN].lower().replace("’", "'")
    return token if token.isascii() else _EMOJI_STYLE.sub("", token) or token


def is_wordlike(token: str) -> bool:
    """Whether a token could be part of a term: a word, hashtag, number or emoji, but not punctuation or a blank."""
    return len(token) < LONGEST_TOKEN and bool(_WORDLIKE.match(token) and fold_plainly(token).strip())
