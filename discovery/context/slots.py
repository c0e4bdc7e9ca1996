"""A cheap encoder for slots: what stands around a use, with the use itself hidden.

A slot is first described by the static vectors of its neighbours. Discriminant analysis over the corpus's own words
then finds the directions in which the slots of different words differ, and only those are kept. All of it is linear,
so reading a slot is a few table look-ups, and every use of every term can be read.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from discovery.context.corpus import Corpus, Flags, Floats, Ints
from discovery.context.terms import Spans, Terms, is_function_word
from discovery.context.tokens import is_wordlike

WordVectors = Callable[[Sequence[str]], Floats]
"""Pretrained vectors, a row a word, all zero for a word that has none."""

SLOT_DIMENSIONS = 96
# Each view is the token offsets that it sums, and how many principal components of their vectors it keeps.
_NEIGHBOUR_VIEWS = (((-1,), 96), ((1,), 96), ((-2,), 48), ((2,), 48))
_TOPIC_VIEWS = ((5, 96), (24, 96))
_FITTED_USES = 80_000
_FITTED_USES_A_NOUN = 80
_FITTED_USES_A_WORD = 2
# Pulls the covariance towards the identity, which keeps a corpus of a few hundred posts from being overfitted.
_PRIOR_USES = 2000
_SPANS_AT_ONCE = 20_000


@dataclass(frozen=True)
class SlotSpace:
    corpus: Corpus
    tables: list[Floats]
    """For each view, what each word of the corpus adds to a slot's vector."""
    centre: Floats

    @classmethod
    def fit(cls, corpus: Corpus, terms: Terms, nouns: Flags, vectors: WordVectors) -> "SlotSpace":
        """Mostly `nouns` are fitted on, or the directions would be those of grammar and not of meaning."""
        tables = _static_tables(corpus, vectors)
        uses = terms.uses
        fitted = uses.first(_FITTED_USES_A_NOUN) & nouns[uses.owner] | uses.first(_FITTED_USES_A_WORD)
        words = uses[fitted & (uses.length == 1)][:_FITTED_USES]
        features = np.hstack([view @ table for view, table in zip(_views(corpus, words), tables, strict=True)])
        centre, spread = features.mean(axis=0), features.std(axis=0) + 1e-3
        directions = _discriminants((features - centre) / spread, words.owner) / spread[:, None]
        blocks = np.split(directions, np.cumsum([table.shape[1] for table in tables])[:-1])
        return cls(corpus, [table @ block for table, block in zip(tables, blocks, strict=True)], centre @ directions)

    def read(self, spans: Spans) -> Floats:
        vectors = np.zeros((len(spans), len(self.centre)), np.float32)
        for start in range(0, len(spans), _SPANS_AT_ONCE):
            rows = slice(start, start + _SPANS_AT_ONCE)
            for view, table in zip(_views(self.corpus, spans[rows]), self.tables, strict=True):
                vectors[rows] += view @ table
        return vectors - self.centre


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6)
    return scaled


def sums_by(owners: Ints, values: Floats, size: int) -> Floats:
    members = sparse.csr_array(
        (np.ones(len(owners), np.float32), (owners, np.arange(len(owners)))), (size, len(owners))
    )
    sums: Floats = members @ values
    return sums


def ridge(inputs: Floats, targets: Floats, weights: Floats, strength: float = 1.0) -> Floats:
    """The linear map from inputs to targets, by weighted least squares, shrunk towards zero."""
    return np.asarray(_ridge_solver(inputs, weights, strength) @ targets, np.float32)


def predict_from_others(inputs: Floats, targets: Floats, weights: Floats) -> Floats:
    """Each row's target, by a ridge regression that left the row out."""
    solver = _ridge_solver(inputs, weights, 1.0)
    own_say = np.einsum("ij,ji->i", inputs, solver)[:, None]
    return np.asarray((inputs @ (solver @ targets) - own_say * targets) / (1 - own_say), np.float32)


def _ridge_solver(inputs: Floats, weights: Floats, strength: float) -> Floats:
    weighted = inputs * weights[:, None]
    gram = weighted.T @ inputs
    penalty = (strength * np.trace(gram) / len(gram) + 1e-3) * np.eye(len(gram))
    solver: Floats = np.linalg.inv(gram + penalty).astype(np.float32) @ weighted.T
    return solver


def _static_tables(corpus: Corpus, vectors: WordVectors) -> list[Floats]:
    table = unit(vectors([word.lstrip("#") or word for word in corpus.words]))
    counts = np.bincount(corpus.tokens, minlength=len(corpus.words))
    known = table.any(axis=1)
    content = known & np.array([is_wordlike(word) and not is_function_word(word) for word in corpus.words])
    # The start or end of a post tells as much as a full stop does, and gets a component to itself.
    edge = (np.arange(len(table)) == 0).astype(np.float32)[:, None]
    grammar = np.hstack([edge, _principal(table, counts**0.75 * known)])
    rarity = (1e-3 / (1e-3 + counts / counts.sum())).astype(np.float32)
    topic = _principal(table, counts**0.5 * content) * rarity[:, None]
    sized = [grammar[:, :size] for _, size in _NEIGHBOUR_VIEWS] + [topic[:, :size] for _, size in _TOPIC_VIEWS]
    return [np.ascontiguousarray(part) for part in sized]


def _principal(table: Floats, weights: Floats) -> Floats:
    """Words' principal components, largest first, and zero for a word of no weight."""
    weights = (weights / max(weights.sum(), 1)).astype(np.float32)
    centred = (table - weights @ table) * (weights > 0)[:, None]
    _, axes = np.linalg.eigh((centred * weights[:, None]).T @ centred)
    components: Floats = centred @ axes[:, ::-1][:, :SLOT_DIMENSIONS]
    return components


def _views(corpus: Corpus, spans: Spans) -> list[sparse.csr_array]:
    """For each view, a matrix of how much each word counts in each slot."""
    reach = max(width for width, _ in _TOPIC_VIEWS)
    offsets = np.concatenate([np.arange(-reach, 0), np.arange(1, reach + 1)])
    post, last = corpus.post_of[spans.position], spans.position + spans.length - 1
    places = np.where(offsets < 0, spans.position[:, None], last[:, None]) + offsets
    places = np.clip(places, corpus.boundaries[post][:, None], corpus.boundaries[post + 1][:, None])
    words = corpus.tokens[places]
    # A repeat of the term would give its identity away.
    others = corpus.base_tokens[places] != corpus.base_tokens[last][:, None]

    def view(columns: Sequence[int] | Ints, weights: Floats) -> sparse.csr_array:
        starts = np.arange(len(spans) + 1) * len(columns)
        return sparse.csr_array((weights.ravel(), words[:, columns].ravel(), starts), (len(spans), len(corpus.words)))

    views = []
    for wanted, _ in _NEIGHBOUR_VIEWS:
        columns = np.flatnonzero(np.isin(offsets, wanted))
        views.append(view(columns, others[:, columns].astype(np.float32)))
    for width, _ in _TOPIC_VIEWS:
        columns = np.flatnonzero(np.abs(offsets) <= width)
        present = (others[:, columns] & (words[:, columns] > 0)).astype(np.float32)
        views.append(view(columns, present / np.sqrt(1 + present.sum(axis=1, keepdims=True))))
    return views


def _discriminants(features: Floats, owners: Ints) -> Floats:
    """Directions of unit variance, each scaled by how much of it the word in the slot explains."""
    _, classes, sizes = np.unique(owners, return_inverse=True, return_counts=True)
    sums = sums_by(classes, features, len(sizes))
    scatter = features.T @ features
    # Pairs of different uses of a word, so that a rare word's noise does not pass for a difference between words.
    pair_weights = (1 / np.maximum(sizes - 1, 1)).astype(np.float32)
    between = (sums * pair_weights[:, None]).T @ sums - (features * pair_weights[classes, None]).T @ features
    total = scatter + _PRIOR_USES * np.eye(len(scatter))
    shares, axes = linalg.eigh(between.astype(np.float64), total)
    shares, axes = shares[::-1][:SLOT_DIMENSIONS], axes[:, ::-1][:, :SLOT_DIMENSIONS]
    scales = np.sqrt(np.maximum(shares, 1e-4) / np.maximum(shares, 1e-4).mean() * (len(features) + _PRIOR_USES))
    return np.asarray(axes * scales, dtype=np.float32)
