"""The expected values are worked out on paper, with 3-4-5 triangles."""

import pytest
import torch

from detection.losses import general_loss, squared_loss, total_loss, triplet_loss

REGULAR_ANCHOR, CODED_ANCHOR = torch.tensor([0.0, 0.0]), torch.tensor([3.0, 0.0])
# Distances to the regular and the coded anchor: (5, 4), (4, 5), (3, 0) for the coded; (5, 4), (1, 4) for the regular.
POINTS = torch.tensor([[3.0, 4.0], [0.0, 4.0], [3.0, 0.0], [3.0, -4.0], [-1.0, 0.0]])
CODED = torch.tensor([True, True, True, False, False])


@pytest.mark.parametrize(
    ("margin", "expected"),
    [(0, (0 + 1 + 0) / 3 + (1 + 0) / 2), (2, (1 + 3 + 0) / 3 + (3 + 0) / 2), (4, (3 + 5 + 1) / 3 + (5 + 1) / 2)],
)
def test_triplet_loss_is_the_sum_of_each_class_s_mean_hinge(margin, expected):
    assert triplet_loss(POINTS, CODED, REGULAR_ANCHOR, CODED_ANCHOR, margin).item() == pytest.approx(expected)


def test_squared_loss_counts_only_coded_uses_and_averages_over_dimensions():
    assert squared_loss(POINTS, CODED, CODED_ANCHOR).item() == pytest.approx((16 + 25 + 0) / 3 / 2)


def test_general_loss_weighs_the_squared_loss_by_lambda():
    loss = general_loss(POINTS, CODED, REGULAR_ANCHOR, CODED_ANCHOR, margin=2, weight=0.1)
    assert loss.item() == pytest.approx(17 / 6 + 0.1 * 41 / 6)


def test_total_loss_weighs_the_sum_of_the_specific_losses_by_lambda_prime():
    assert total_loss(torch.tensor(2.0), [torch.tensor(0.5), torch.tensor(0.25)], weight=10).item() == 9.5
    assert total_loss(torch.tensor(2.0), [], weight=10).item() == 2


def test_a_point_on_its_anchor_has_a_finite_gradient():
    points = POINTS.clone().requires_grad_()
    general_loss(points, CODED, REGULAR_ANCHOR, CODED_ANCHOR, margin=4, weight=1).backward()
    assert points.grad.isfinite().all()
