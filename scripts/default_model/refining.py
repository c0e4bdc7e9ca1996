"""The last stage, in which a finished model's adapters learn to place a use near its meaning."""

import random
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from codewords.models.folder import StoredModel
from codewords.models.hub import load_checkpoint
from detection.encoders.adapted import AdaptedTransformer
from detection.encoders.base import Vectors
from detection.encoders.runtime import Batch, Runtime
from detection.layers import CodeModel
from detection.tuning import Lesson, Tuner
from scripts.default_model.senses import Sense
from scripts.default_model.stages import CONTRAST_TASK, MENTIONED_TASK, TARGETS, TRAINING_WINDOW, VEILED_TASK

# A cosine of 1 is worth this much in log-odds.
_SHARPNESS = 20
_RANDOM_MEANINGS = 512
_OWN_WORD_WEIGHT, _ANY_WORD_WEIGHT = 0.7, 0.25
# The map starts from nothing and is cheap to train, so each step also replays vectors of earlier steps.
_REPLAYED, _REPLAYED_FROM_LAST = 128, 30_000
_DROPOUT = 0.2
# The share of the meanings' gradient that reaches the adapters, so that it does not crowd out the verdict.
_PULL = 0.5


def _verdict_head(code: CodeModel) -> Vectors:
    """See `general_layer`: the first hidden unit is the verdict's regression. The last number is the bias."""
    weight = code.general.hidden_weight[0] / code.spread
    return np.append(weight, -weight @ code.centre - code.general.anchors[:, 0].mean())


class Refiner(Tuner):
    """Beside the heads it learns `pointing`, a map from a use's standardised vector to the vector of its meaning."""

    def __init__(self, start: StoredModel, meanings: Mapping[str, Vectors], device: str) -> None:
        checkpoint = load_checkpoint(start.encoder["name"], trained_on=start.encoder)
        encoder = AdaptedTransformer(checkpoint, start.adapters, window=TRAINING_WINDOW, device=device)
        super().__init__(encoder, tasks=MENTIONED_TASK + 1, targets=len(TARGETS))
        assert start.targets
        code = start.code
        self.heads.data[[0, VEILED_TASK, CONTRAST_TASK]] = torch.tensor(_verdict_head(code), device=device).float()
        self.heads.data[-len(TARGETS) :] = torch.tensor(np.column_stack([start.targets.weight, start.targets.bias]))
        self._centre, self._spread = (torch.tensor(one, device=device) for one in (code.centre, code.spread))
        self._rows = {meaning: row for row, meaning in enumerate(meanings)}
        self._meanings = torch.tensor(np.stack(list(meanings.values())), device=device)
        torch.manual_seed(0)
        self.pointing = (0.02 * torch.randn(self._meanings.shape[1], encoder.dimension)).to(device).requires_grad_()
        self._bar = torch.full((1,), 0.2, device=device, requires_grad=True)
        self._seen: list[tuple[Tensor, Sense]] = []
        self._chance = random.Random(0)

    def read_lower_layers(self, lessons: Sequence[Lesson]) -> None:
        """In int8, as they will be run, which takes half the time."""
        windows = self.encoder.windows([one.use for one in lessons])
        runtime, depth = Runtime(self.encoder.checkpoint), self.encoder.frozen_layers

        def keep(batch: Batch, embedded: Vectors) -> None:
            for group, states in zip(batch, runtime.lower_layers(embedded, 0, depth), strict=True):
                self.frozen[windows[group[0]].ids] = torch.tensor(states).half()

        runtime.each_batch(windows, keep)

    def learnt(self) -> dict[str, Vectors]:
        own = {"heads": self.heads, "pointing": self.pointing}
        return self.encoder.adapters() | {name: one.detach().cpu().numpy().copy() for name, one in own.items()}

    def weights(self) -> list[Tensor]:
        return [*super().weights(), self.pointing, self._bar]

    def loss(self, vectors: Tensor, lessons: Sequence[Lesson]) -> Tensor:
        standard = (torch.lerp(vectors.detach(), vectors, _PULL) - self._centre) / self._spread
        senses = [(row, one) for row, one in zip(standard, lessons, strict=True) if isinstance(one, Sense)]
        senses = [(row, one) for row, one in senses if one.right or one.wrong]
        recent = self._seen[-_REPLAYED_FROM_LAST:]
        replayed = self._chance.sample(recent, min(len(recent), _REPLAYED))
        self._seen += [(row.detach(), one) for row, one in senses]
        contrasts = [
            Lesson(one.use, one.coded, one.contrast if isinstance(one, Sense) else 0, CONTRAST_TASK) for one in lessons
        ]
        loss = super().loss(vectors, lessons) + super().loss(vectors, contrasts)
        if senses:
            loss = loss + self._meaning_loss(senses)
        if replayed:
            loss = loss + self._meaning_loss(replayed) / 4
        return loss

    def _meaning_loss(self, senses: Sequence[tuple[Tensor, Sense]]) -> Tensor:
        """A use's meaning must beat those of other words, and pass a bar that its own word's other meanings do not."""
        drawn = self._chance.choices(range(len(self._rows)), k=_RANDOM_MEANINGS)
        rows = list(dict.fromkeys([self._rows[line] for _, one in senses for line in one.right + one.wrong] + drawn))
        column = {row: at for at, row in enumerate(rows)}
        right, wrong = np.zeros((2, len(senses), len(rows)), dtype=bool)
        for at, (_, one) in enumerate(senses):
            right[at, [column[self._rows[line]] for line in one.right]] = True
            wrong[at, [column[self._rows[line]] for line in one.wrong]] = True
        standard = functional.dropout(torch.stack([row for row, _ in senses]), _DROPOUT)
        matches = _SHARPNESS * functional.normalize(standard @ self.pointing.T) @ self._meanings[rows].T

        def best(chosen: Tensor) -> Tensor:
            return matches.masked_fill(~chosen, -torch.inf)[chosen.any(dim=1)].max(dim=1).values

        is_right, is_wrong = (torch.tensor(one, device=matches.device) for one in (right, wrong))
        among_all = matches[is_right.any(dim=1)].logsumexp(dim=1) - best(is_right)
        misses = torch.cat([_SHARPNESS * self._bar - best(is_right), best(is_wrong) - _SHARPNESS * self._bar])
        return _ANY_WORD_WEIGHT * among_all.sum() + _OWN_WORD_WEIGHT * functional.softplus(misses / 2).sum()
