"""Dividing labelled uses so that no post is on both sides."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from detection.layers import layer_key
from lexicons.errors import CodewordsError
from lexicons.terms import normalise
from lexicons.types import LabelledUse

# Of each class, for a word's specific layer: one for validation, and four for a prototype that is more than one post.
FEWEST_ROWS = 5
# A fifth leaves a word with 20 examples a few for validation, and most for training.
_VALIDATION_EVERY = 5
# Past this many posts of a class, more validation tells little, and the rows are worth more in training.
_ENOUGH_VALIDATION_POSTS = 120


def count_classes(words: Iterable[str], coded: Iterable[bool]) -> dict[str, tuple[int, int]]:
    """Each word's regular and coded rows, by `layer_key`."""
    counts = Counter((layer_key(word), bool(label)) for word, label in zip(words, coded, strict=True))
    return {word: (counts[word, False], counts[word, True]) for word, _ in sorted(counts)}


def post_numbers(rows: Sequence[LabelledUse]) -> NDArray[np.int64]:
    """The same number for the rows of one post, its copies, and its copies with another word in the use's place."""
    nodes: dict[object, int] = {}
    links = []
    for use in (row.use for row in rows):
        slot = normalise(use.text[: use.start]), normalise(use.text[use.end :])
        links.append([nodes.setdefault(key, len(nodes)) for key in (normalise(use.text), slot)])
    texts, slots = np.array(links, dtype=int).reshape(-1, 2).T
    _, components = connected_components(coo_array((np.ones(len(rows)), (texts, slots)), shape=(len(nodes),) * 2))
    return np.asarray(components[texts], dtype=np.int64)


def validation_mask(rows: Sequence[LabelledUse], seed: int = 0) -> NDArray[np.bool_]:
    """The rows to hold out: whole posts, spread evenly over the words and classes."""
    coded = np.array([row.coded for row in rows], dtype=bool)
    if len(set(coded)) == 1:
        present, absent = ("coded", "regular") if coded.any() else ("regular", "coded")
        raise CodewordsError(
            f"All {len(rows):,} examples are {present}. Training needs both classes: add {absent} examples."
        )
    posts = post_numbers(rows)
    rarer = bool(2 * coded.sum() < len(rows))
    # A post with both classes stands for the rarer, which has fewer other posts to fill its share.
    strata: dict[int, tuple[bool, str]] = {}
    for post, row in sorted(zip(posts.tolist(), rows, strict=True), key=lambda pair: pair[1].coded == rarer):
        strata[post] = row.coded, layer_key(row.use.term)
    order = sorted(random.Random(seed).sample(sorted(strata), len(strata)), key=strata.__getitem__)
    held_out = []
    for label, count in Counter(label for label, _ in strata.values()).items():
        step = max(_VALIDATION_EVERY, count // _ENOUGH_VALIDATION_POSTS)
        held_out += [post for post in order if strata[post][0] == label][::step] if count > 1 else []
    mask = np.isin(posts, held_out)
    if any(len(set(coded[side])) < 2 for side in (mask, ~mask)):
        raise CodewordsError(
            "Too few posts: training and validation each need a coded and a regular example, and share no post. "
            "Add examples from other posts; 20 to 50 of each class is a good start."
        )
    return mask
