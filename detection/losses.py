"""CODE's losses (Xu et al. 2022). Each takes transformed embeddings and the two anchors in the same space."""

from collections.abc import Iterable

import torch
from torch import Tensor


def triplet_loss(points: Tensor, coded: Tensor, regular_anchor: Tensor, coded_anchor: Tensor, margin: float) -> Tensor:
    """Equations 3 and 8: each class's mean hinge, so that a rare class counts as much as a common one."""
    nearer_coded = torch.linalg.vector_norm(points - regular_anchor, dim=1) - torch.linalg.vector_norm(
        points - coded_anchor, dim=1
    )
    return torch.relu(margin - nearer_coded[coded]).mean() + torch.relu(margin + nearer_coded[~coded]).mean()


def squared_loss(points: Tensor, coded: Tensor, coded_anchor: Tensor) -> Tensor:
    """Equation 4, averaged over dimensions, so that λ means the same at any layer width."""
    return (points[coded] - coded_anchor).square().mean()


def general_loss(
    points: Tensor, coded: Tensor, regular_anchor: Tensor, coded_anchor: Tensor, margin: float, weight: float
) -> Tensor:
    """Equation 5. `weight` is λ."""
    triplet = triplet_loss(points, coded, regular_anchor, coded_anchor, margin)
    return triplet + weight * squared_loss(points, coded, coded_anchor)


def total_loss(general: Tensor, specific: Iterable[Tensor], weight: float) -> Tensor:
    """Equation 9. `weight` is λ′."""
    return general + weight * sum(specific)
