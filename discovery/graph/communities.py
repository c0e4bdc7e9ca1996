"""The candidate cluster (section 6.4), by weighted clique percolation (Farkas et al. 2007).

Two cliques of k words are adjacent if they share k - 1, and a community is all that adjacent cliques reach. Without
weights these nest, so the best is always a blob at k = 4. With them, a clique counts only if its intensity, the
geometric mean of its edges' weights, reaches a threshold.
"""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from networkx.utils import UnionFind

from discovery.graph.graph import WordGraph, giant_component, prune

# Triangles are so common that k = 3 joins nearly every word.
SMALLEST_K = 4
# The paper's best community had ten words; the default threshold aims for one about as easy to read.
READABLE_WORDS = 12
# A post with n nouns holds 2^n cliques. This many percolate in seconds.
MOST_CLIQUES = 200_000
# Past this, pairs seen in one post only are mostly noise, and the network is too dense to draw.
MOST_EDGES = 30_000
# Posts that a pair must share, and neighbours that a word keeps: tried in order until the graph is small enough.
# The last leaves at most 64 cliques a word, whatever the graph.
PRUNINGS = ((1, 10), (2, 10), (2, 6), (2, 3))
_THRESHOLD_STEPS = 1000

Clique = tuple[tuple[int, ...], float]
"""Nodes in rising order, and the intensity."""


@dataclass(frozen=True)
class Community:
    k: int
    nodes: frozenset[int]


def cliques(edges: Iterable[tuple[int, int, float]]) -> Iterator[Clique]:
    """Every clique of `SMALLEST_K` nodes or more, once."""
    later: defaultdict[int, dict[int, float]] = defaultdict(dict)
    for one, other, weight in edges:
        later[min(one, other)][max(one, other)] = math.log(weight)

    def grow(nodes: tuple[int, ...], log_weight: float, joinable: dict[int, float]) -> Iterator[Clique]:
        """`joinable` holds the later nodes joined to all of `nodes`, and the log weight that each would add."""
        if len(nodes) >= SMALLEST_K:
            yield nodes, round(math.exp(log_weight / math.comb(len(nodes), 2)), 12)
        for node, added in joinable.items():
            onward = later.get(node, {})
            still = {other: joinable[other] + onward[other] for other in joinable.keys() & onward.keys()}
            yield from grow((*nodes, node), log_weight + added, still)

    for node, neighbours in later.items():
        yield from grow((node,), 0.0, neighbours)


def bounded_cliques(graph: WordGraph) -> tuple[list[Clique], WordGraph, tuple[int, int] | None]:
    """The cliques of the giant component, the graph that they were found in, and the pruning that it took."""
    giant = set(giant_component(graph.matrix()).tolist())

    def cliques_of(graph: WordGraph) -> Iterator[Clique]:
        return cliques(edge for edge in graph.edges() if edge[0] in giant)

    def pruned(pruning: tuple[int, int] | None) -> WordGraph:
        return prune(graph, shared_posts=pruning[0], neighbours=pruning[1]) if pruning else graph

    for pruning in (None, *PRUNINGS[:-1]):
        smaller = pruned(pruning)
        if len(smaller.weight) <= MOST_EDGES and _are_few(cliques_of(smaller)):
            return list(cliques_of(smaller)), smaller, pruning
    smallest = pruned(PRUNINGS[-1])
    return list(cliques_of(smallest)), smallest, PRUNINGS[-1]


def percolate(all_cliques: Sequence[Clique], threshold: float, centrality: Sequence[float]) -> list[Community]:
    """The communities for every k, the largest sum of centralities first."""
    strong = [nodes for nodes, intensity in all_cliques if intensity >= threshold]
    joined = UnionFind(range(len(strong)))
    first_with_face: dict[tuple[int, ...], int] = {}
    for index, nodes in enumerate(strong):
        joined.union(*{first_with_face.setdefault(face, index) for face in combinations(nodes, len(nodes) - 1)}, index)
    communities = [
        Community(len(strong[min(group)]), frozenset().union(*(strong[index] for index in group)))
        for group in joined.to_sets()
    ]
    return sorted(
        communities, key=lambda each: (-math.fsum(centrality[node] for node in each.nodes), -each.k, sorted(each.nodes))
    )


def readable_threshold(all_cliques: Sequence[Clique], centrality: Sequence[float]) -> float:
    """The threshold at which the best community shrinks to `READABLE_WORDS`, found by bisection."""
    steps = sorted({math.floor(intensity * _THRESHOLD_STEPS) / _THRESHOLD_STEPS for _, intensity in all_cliques})
    if not steps:
        return 0.0

    def is_readable(threshold: float) -> bool:
        return all(len(best.nodes) <= READABLE_WORDS for best in percolate(all_cliques, threshold, centrality)[:1])

    return steps[bisect_left(steps, True, hi=len(steps) - 1, key=is_readable)]


def _are_few(found: Iterator[Clique]) -> bool:
    """Stops early at a large clique, which proves that there are too many small ones."""
    return all(max(count, 2 ** (len(nodes) - 1)) <= MOST_CLIQUES for count, (nodes, _) in enumerate(found, 1))
