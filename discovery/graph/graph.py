"""The word network (section 6.2): two words are joined if they share a post, by the distance of their vectors."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

Indices = NDArray[np.int64]
Numbers = NDArray[np.float64]

# Pairs grow with the square of a post's words. This many take about 1 GB to count.
MOST_PAIRS = 10_000_000
# Small vector tables give near words one shared row. They are close, not the same, and a weight of 0 would void every
# clique that holds both. This is about the median distance from one of spaCy's vectors to the nearest other.
SHARED_VECTOR_DISTANCE = 0.3
# The distance between unrelated directions: all that can be said when no two joined words have vectors.
_UNRELATED = 1.0
_EDGES_AT_ONCE = 20_000


class Vectors(Protocol):
    """The part of gensim's `KeyedVectors` that is needed."""

    def __contains__(self, word: str) -> bool: ...

    def __getitem__(self, word: str) -> NDArray[np.float32]: ...


@dataclass(frozen=True)
class WordGraph:
    """Nodes are places in `words`. Edge `i` joins `first[i]` to the larger `second[i]`."""

    words: tuple[str, ...]
    posts: Indices
    """The number of posts that hold each word."""
    has_vector: NDArray[np.bool_]
    first: Indices
    second: Indices
    shared_posts: Indices
    weight: Numbers

    def edges(self) -> Iterator[tuple[int, int, float]]:
        return zip(self.first.tolist(), self.second.tolist(), self.weight.tolist(), strict=True)

    def matrix(self) -> sparse.csr_array:
        upper = sparse.csr_array((self.weight, (self.first, self.second)), shape=(len(self.words),) * 2)
        return upper + upper.T

    def with_edges(self, kept: NDArray[np.bool_]) -> "WordGraph":
        return replace(
            self,
            first=self.first[kept],
            second=self.second[kept],
            shared_posts=self.shared_posts[kept],
            weight=self.weight[kept],
        )


def build_graph(posts: Sequence[frozenset[str]], vectors: Vectors) -> WordGraph:
    """An edge of a word without a vector gets the mean weight of the others, so that the word is not lost."""
    words = tuple(sorted(frozenset().union(*posts)))
    place = {word: index for index, word in enumerate(words)}
    rows = np.repeat(np.arange(len(posts)), [len(post) for post in posts])
    columns = np.array([place[word] for post in posts for word in post], np.int64)
    occurs = sparse.csr_array((np.ones(len(rows), np.int32), (rows, columns)), shape=(len(posts), len(words)))
    pairs = sparse.triu(occurs.T @ occurs, k=1, format="csr").sorted_indices().tocoo()
    first, second = pairs.row.astype(np.int64), pairs.col.astype(np.int64)

    directions = _directions(words, vectors)
    has_vector = np.asarray(directions.any(axis=1))
    weight = np.empty(len(first))
    for start in range(0, len(first), _EDGES_AT_ONCE):
        part = slice(start, start + _EDGES_AT_ONCE)
        weight[part] = 1 - np.einsum("ij,ij->i", directions[first[part]], directions[second[part]])
    weight[weight < 1e-9] = SHARED_VECTOR_DISTANCE
    measured = has_vector[first] & has_vector[second]
    weight[~measured] = weight[measured].mean() if measured.any() else _UNRELATED
    return WordGraph(words, np.bincount(columns), has_vector, first, second, pairs.data.astype(np.int64), weight)


def shorten_posts(posts: Sequence[frozenset[str]]) -> tuple[Sequence[frozenset[str]], int | None]:
    """Keep the pairs under `MOST_PAIRS`, by cutting the longest posts to their commonest words. Gives the cut too."""
    lengths = np.array([len(post) for post in posts])
    most = longest = int(lengths.max())
    while (np.minimum(lengths, most) ** 2).sum() / 2 > MOST_PAIRS:
        most = most * 9 // 10
    if most == longest:
        return posts, None
    counts = Counter(word for post in posts for word in post)
    return [frozenset(sorted(post, key=lambda word: (-counts[word], word))[:most]) for post in posts], most


def giant_component(matrix: sparse.csr_array) -> Indices:
    """The nodes of the largest connected part."""
    _, labels = connected_components(matrix, directed=False)
    return np.flatnonzero(labels == np.bincount(labels).argmax())


def prune(graph: WordGraph, *, shared_posts: int, neighbours: int) -> WordGraph:
    """Keep pairs that share enough posts, then each word's best neighbours by count / √(posts · posts)."""
    graph = graph.with_edges(graph.shared_posts >= shared_posts)
    closeness = graph.shared_posts / np.sqrt(graph.posts[graph.first] * graph.posts[graph.second])
    ends = np.concatenate([graph.first, graph.second])
    order = np.lexsort((-np.tile(graph.weight, 2), -np.tile(closeness, 2), ends))
    place_among_neighbours = np.arange(len(ends)) - np.searchsorted(ends[order], ends[order])
    chosen = np.zeros(len(ends), np.bool_)
    chosen[order[place_among_neighbours < neighbours]] = True
    return graph.with_edges(chosen[: len(closeness)] | chosen[len(closeness) :])


def _directions(words: Sequence[str], vectors: Vectors) -> Numbers:
    """Unit vectors, or zeros. Cased tables, such as Google News, hold some words only with capitals."""
    found = {}
    for index, word in enumerate(words):
        key = next((key for key in (word, word.capitalize(), word.upper()) if key in vectors), None)
        if key is not None:
            vector = np.asarray(vectors[key], np.float64)
            if 0 < (length := np.linalg.norm(vector)) < np.inf:
                found[index] = vector / length
    directions = np.zeros((len(words), max(map(len, found.values()), default=1)))
    for index, direction in found.items():
        directions[index] = direction
    return directions
