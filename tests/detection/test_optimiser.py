import copy

import torch

from detection.optimiser import AdamW


def test_steps_equal_those_of_torchs_optimiser():
    torch.manual_seed(0)
    ours, inputs = torch.nn.Linear(5, 3), torch.randn(8, 5)
    theirs = copy.deepcopy(ours)
    optimiser = AdamW(list(ours.parameters()), 0.01, 0.05)
    reference = torch.optim.AdamW(theirs.parameters(), lr=0.01, weight_decay=0.05)
    for _ in range(20):
        optimiser.descend(ours(inputs).square().mean())
        reference.zero_grad()
        theirs(inputs).square().mean().backward()
        reference.step()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict())
