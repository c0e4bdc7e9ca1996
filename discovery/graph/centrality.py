"""Word ranks (section 6.3), and the frequency baseline that they are compared with (section 4)."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh

from discovery.graph.graph import Numbers, giant_component

# The sparse solver needs more nodes than its search space has dimensions; the dense one is instant at this size.
_DENSE_UP_TO = 100
# Words in the same position in the graph must tie, whatever the solver's rounding.
_DECIMALS = 10


def eigenvector_centrality(matrix: sparse.csr_array) -> Numbers:
    """Weighted, with unit length, on the giant component. Other nodes get 0.

    On a disconnected graph the leading eigenvector lives in one component anyway, which could be a single long post.
    An eigensolver is used because power iteration may not converge.
    """
    centrality = np.zeros(matrix.shape[0])
    giant = giant_component(matrix)
    inside = matrix[giant][:, giant]
    if len(giant) > _DENSE_UP_TO:
        centrality[giant] = eigsh(inside, k=1, which="LA", v0=np.ones(len(giant)))[1][:, 0]
    elif len(giant) > 1:
        centrality[giant] = np.linalg.eigh(inside.toarray())[1][:, -1]
    return np.abs(centrality).round(_DECIMALS).astype(np.float64)


def frequency_ranks(uses: Mapping[str, int]) -> dict[str, int]:
    """Ranks from 1, commonest first."""
    return {word: rank for rank, word in enumerate(sorted(uses, key=lambda word: (-uses[word], word)), 1)}
