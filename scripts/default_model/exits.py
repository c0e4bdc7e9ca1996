"""Fitting the early exits. They need no labels: each learns to guess what the whole encoder makes of a use."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from detection.encoders.base import Vectors
from detection.encoders.quantised import Positions, QuantisedTransformer
from detection.layers import CodeModel, Network
from detection.meanings import MeaningLayer
from lexicons.types import Use

_WIDTH, _STEPS, _ROWS_A_STEP, _RATE, _DROPOUT = 96, 600, 192, 3e-3, 0.25
# Beside the squared error of the log-odds: that of the use's place among meanings.
_POINT_WEIGHT = 3.0


def views(
    encoder: QuantisedTransformer, uses: Sequence[Use], depths: Sequence[int]
) -> tuple[Vectors, Mapping[int, Vectors]]:
    """The uses' vectors, and their views after each of `depths`."""
    early = {depth: np.zeros((len(uses), encoder.dimension), dtype=np.float32) for depth in depths}

    def keep(depth: int, rows: Positions, seen: Vectors) -> NDArray[np.bool_]:
        early[depth][rows] = seen
        return np.ones(len(rows), dtype=bool)

    return encoder.encode(uses, [(depth, partial(keep, depth)) for depth in depths]), early


def fit_guess(early: Vectors, vectors: Vectors, code: CodeModel, meanings: MeaningLayer) -> Network:
    torch.manual_seed(0)
    centre, spread = early.mean(axis=0), early.std(axis=0) + 1e-3
    inputs, maps = torch.tensor((early - centre) / spread), torch.tensor(meanings.pointing)
    width = meanings.centres.shape[1]
    layer = {name: torch.tensor(values) for name, values in vars(code.general).items()}
    hidden, output = nn.Linear(early.shape[1], _WIDTH), nn.Linear(_WIDTH, vectors.shape[1])

    def reading(general: Tensor, points: Tensor) -> Tensor:
        """All that a score is made of, scaled by how much each part matters."""
        placed = functional.linear(
            (general + layer["hidden_bias"]).relu(), layer["output_weight"], layer["output_bias"]
        )
        regular, coded = torch.cdist(placed, layer["anchors"]).T
        direction = _POINT_WEIGHT**0.5 * functional.normalize(points[:, :width])
        return torch.column_stack([layer["calibration"] * (regular - coded), direction, points[:, width:] / 2])

    both, split = torch.cat([layer["hidden_weight"], maps]), [len(layer["hidden_weight"]), len(maps)]
    wanted = reading(*torch.split(torch.tensor(code.standardise(vectors)) @ both.T, split, dim=1))
    optimiser = torch.optim.AdamW([*hidden.parameters(), *output.parameters()], weight_decay=0.3, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, total_steps=_STEPS, pct_start=0.1)
    for _ in range(_STEPS):
        rows = torch.randint(len(inputs), (_ROWS_A_STEP,))
        units = hidden(inputs[rows] * (torch.rand(_ROWS_A_STEP, inputs.shape[1]) > _DROPOUT) / (1 - _DROPOUT)).relu()
        guessed = functional.linear(units, both @ output.weight, both @ output.bias)
        optimiser.zero_grad()
        torch.autograd.backward(
            (reading(*torch.split(guessed, split, dim=1)) - wanted[rows]).square().sum(dim=1).mean()
        )
        optimiser.step()
        schedule.step()
    first, first_bias, second, second_bias = (
        one.detach().numpy() for one in (*hidden.parameters(), *output.parameters())
    )
    parts = (
        first / spread,
        first_bias - first @ (centre / spread),
        second * code.spread[:, None],
        second_bias * code.spread + code.centre,
    )
    return Network(*(part.astype(np.float16).astype(np.float32) for part in parts))
