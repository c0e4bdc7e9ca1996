"""Fitting CODE's general and specific layers to embeddings, end to end (equations 1 to 9)."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from detection.calibration import fit_slope
from detection.encoders.base import Vectors
from detection.layers import CodeModel, Layer, layer_key
from detection.losses import general_loss, total_loss, triplet_loss
from lexicons.errors import CodewordsError
from lexicons.progress import LOGGED, Progress

_LEARNING_RATE = 1e-3
_WEIGHT_DECAY = 0.05
# Dropping inputs is what keeps a few dozen coded examples from being learnt by heart.
_INPUT_DROPOUT = 0.3
_ROWS_A_CLASS = 64
_ROWS_A_CLASS_AND_WORD = 8
_STEPS_A_CHECK = 10
_CHECKS_WITHOUT_GAIN = 6
# A specific layer with fewer held-out uses than this keeps the general layer's calibration.
_FEWEST_CALIBRATION_ROWS = 4


@dataclass(frozen=True)
class Settings:
    margin: float = 1.0
    """α, which the paper leaves open."""
    squared_weight: float = 1.0
    """λ."""
    specific_weight: float = 1.0
    """λ′."""
    general_width: int = 256
    specific_width: int = 64
    """Each network's hidden layer is as wide as its output. The paper's widths are 1024 and 512."""
    fewest_rows: int | None = 10
    """A word gets a specific layer when it has this many training rows of each class. None gives no word one."""
    most_steps: int = 600
    seed: int = 0


@dataclass(frozen=True)
class Embedded:
    """Labelled uses, as vectors."""

    vectors: Vectors
    coded: NDArray[np.bool_]
    words: Sequence[str]


def fit_code(
    training: Embedded,
    validation: Embedded,
    settings: Settings | None = None,
    *,
    start: CodeModel | None = None,
    device: str = "cpu",
    progress: Progress = LOGGED,
) -> CodeModel:
    """Stop early and calibrate on `validation`. `start` lends its general layer as the starting point."""
    settings = settings or Settings()
    for name, rows in (("training", training), ("validation", validation)):
        if rows.coded.all() or not rows.coded.any():
            raise CodewordsError(f"The {name} rows are all of one class. Add both coded and regular examples.")
    torch.manual_seed(settings.seed)
    centre = start.centre if start else training.vectors.mean(axis=0)
    spread = start.spread if start else training.vectors.std(axis=0) + np.float32(1e-3)
    train, check = (_Rows(rows, centre, spread, device) for rows in (training, validation))
    network = _Network(train, settings, start.general if start else None).to(device)
    optimiser = torch.optim.AdamW(network.parameters(), lr=_LEARNING_RATE, weight_decay=_WEIGHT_DECAY)

    best_loss, best, waited = float("inf"), copy.deepcopy(network.state_dict()), 0
    for step in progress.track(range(1, settings.most_steps + 1), "Fitting CODE"):
        optimiser.zero_grad()
        torch.autograd.backward(network.loss(train, sampled=True))
        optimiser.step()
        if step % _STEPS_A_CHECK == 0:
            with torch.no_grad():
                loss = float(network.loss(check, sampled=False))
            waited += 1
            if loss < best_loss:
                best_loss, best, waited = loss, copy.deepcopy(network.state_dict()), 0
            if waited == _CHECKS_WITHOUT_GAIN:
                break
    network.load_state_dict(best)
    return calibrate(CodeModel(centre, spread, *network.layers()), validation)


def calibrate(model: CodeModel, held_out: Embedded) -> CodeModel:
    points = model.general_points(held_out.vectors)
    general = replace(model.general, calibration=fit_slope(model.general.margins(points), held_out.coded))
    keys = np.array([layer_key(word) for word in held_out.words], dtype=object)
    specific = {}
    for key, layer in model.specific.items():
        rows, slope = keys == key, general.calibration
        if rows.sum() >= _FEWEST_CALIBRATION_ROWS and 0 < held_out.coded[rows].mean() < 1:
            slope = fit_slope(layer.margins(layer.transform(points[rows])), held_out.coded[rows])
        specific[key] = replace(layer, calibration=slope)
    return replace(model, general=general, specific=specific)


class _Rows:
    """Standardised vectors, and for each word (None for all) the positions of its regular and its coded rows."""

    def __init__(self, rows: Embedded, centre: Vectors, spread: Vectors, device: str) -> None:
        self.vectors = torch.tensor((rows.vectors - centre) / spread, dtype=torch.float32, device=device)
        self.coded = torch.tensor(rows.coded, device=device)
        keys = np.array([layer_key(word) for word in rows.words], dtype=object)
        chosen = {None: np.ones(len(keys), dtype=bool)} | {key: keys == key for key in sorted(set(keys))}
        self.classes: dict[str | None, list[Tensor]] = {
            key: [torch.tensor(np.flatnonzero(mask & (rows.coded == label))) for label in (False, True)]
            for key, mask in chosen.items()
        }

    def count(self, key: str) -> int:
        """The size of a word's smaller class."""
        return min(map(len, self.classes.get(key, [torch.empty(0)])))

    def prototypes(self, key: str | None) -> Tensor:
        """Equations 1 and 6: the mean regular and the mean coded input."""
        return torch.stack([self.vectors[rows].mean(dim=0) for rows in self.classes[key]])

    def take(self, key: str | None, sample: int | None) -> tuple[Tensor, Tensor]:
        rows = torch.cat([one[torch.randint(len(one), (sample,))] if sample else one for one in self.classes[key]])
        vectors = self.vectors[rows]
        return nn.functional.dropout(vectors, _INPUT_DROPOUT) if sample else vectors, self.coded[rows]


class _Network(nn.Module):
    def __init__(self, rows: _Rows, settings: Settings, start: Layer | None) -> None:
        super().__init__()
        self.settings = settings
        fewest = settings.fewest_rows
        self.words = [key for key in rows.classes if key is not None and fewest and rows.count(key) >= fewest]
        self.prototypes = {key: rows.prototypes(key) for key in (None, *self.words)}
        width = len(start.output_bias) if start else settings.general_width
        self.general = _one_hidden_layer(rows.vectors.shape[1], width)
        self.specific = nn.ModuleList(_one_hidden_layer(width, settings.specific_width) for _ in self.words)
        if start:
            weights = (start.hidden_weight, start.hidden_bias, start.output_weight, start.output_bias)
            for parameter, values in zip(self.general.parameters(), weights, strict=True):
                parameter.data = torch.tensor(values)

    def loss(self, rows: _Rows, *, sampled: bool) -> Tensor:
        """Equation 9. The anchors are the prototypes passed through the networks as they are at this step."""
        settings = self.settings
        vectors, coded = rows.take(None, _ROWS_A_CLASS if sampled else None)
        regular_anchor, coded_anchor = self.general(self.prototypes[None])
        general = general_loss(
            self.general(vectors), coded, regular_anchor, coded_anchor, settings.margin, settings.squared_weight
        )
        specific = []
        for word, network in zip(self.words, self.specific, strict=True):
            if rows.count(word):
                vectors, coded = rows.take(word, _ROWS_A_CLASS_AND_WORD if sampled else None)
                points = network(self.general(torch.cat([self.prototypes[word], vectors])))
                specific.append(triplet_loss(points[2:], coded, points[0], points[1], settings.margin))
        return total_loss(general, specific, settings.specific_weight)

    @torch.no_grad()
    def layers(self) -> tuple[Layer, dict[str, Layer]]:
        specific = {
            word: _freeze(network, self.general(self.prototypes[word]))
            for word, network in zip(self.words, self.specific, strict=True)
        }
        return _freeze(self.general, self.prototypes[None]), specific


def _one_hidden_layer(inputs: int, width: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, width))


def _freeze(network: nn.Module, prototypes: Tensor) -> Layer:
    hidden_weight, hidden_bias, output_weight, output_bias = (p.detach().cpu().numpy() for p in network.parameters())
    return Layer(hidden_weight, hidden_bias, output_weight, output_bias, network(prototypes).cpu().numpy())
