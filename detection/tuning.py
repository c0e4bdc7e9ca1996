"""Training the encoder's adapters, ahead of CODE.

CODE's anchors are means over all training uses, which a changing encoder would move at every step. So the adapters
learn first, under a throwaway logistic head, and CODE is then fitted to the finished vectors.
"""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from sklearn.metrics import roc_auc_score
from torch import Tensor, nn
from torch.nn import functional

from detection.encoders.adapted import AdaptedTransformer
from detection.encoders.base import Weights
from detection.encoders.windows import Window, share_passes
from lexicons.progress import LOGGED, Progress
from lexicons.types import LabelledUse

# Small batches give the many steps that one or two epochs on a laptop need.
_WINDOWS_A_STEP = 16
_LEARNING_RATE = 1e-3
_WARM_UP_SHARE = 0.06
_HEAD_DROPOUT = 0.1
# Batches are cut from sorted runs of this many windows: little padding, yet a new mix in each epoch.
_SORTED_RUN = 40 * _WINDOWS_A_STEP


@dataclass
class _Pass:
    """The labelled uses of one window, and its frozen states once they are known."""

    windows: list[Window]
    labels: list[bool]
    states: Tensor | None = None


def tune_adapters(
    encoder: AdaptedTransformer,
    training: Sequence[LabelledUse],
    validation: Sequence[LabelledUse],
    *,
    epochs: int,
    learning_rates: tuple[float, float] = (_LEARNING_RATE, 0),
    progress: Progress = LOGGED,
    after_epoch: Callable[[Weights], None] | None = None,
) -> Weights:
    """Leave in `encoder`, and return, the adapters of the epoch with the best validation AUC.

    The learning rate warms up to the first of `learning_rates`, and falls to the second.
    """
    shuffler = random.Random(0)
    torch.manual_seed(0)
    passes, held_out = _passes(encoder, training), _passes(encoder, validation)
    head = nn.Linear(encoder.dimension, 1).to(encoder.device)
    weights = [*encoder.trainable().values(), *head.parameters()]
    peak, last = learning_rates
    optimiser = torch.optim.AdamW(weights, lr=peak, betas=(0.9, 0.98))
    steps = epochs * math.ceil(len(passes) / _WINDOWS_A_STEP)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP_SHARE * steps + 1), 1 - (1 - last / peak) * step / steps)
    )
    coded = sum(row.coded for row in training)
    balance = torch.tensor((len(training) - coded) / coded, device=encoder.device)

    best_auc, best = -1.0, encoder.adapters()
    for epoch in range(1, epochs + 1):
        for batch in progress.track(_batches(passes, shuffler), f"Adapting the encoder, epoch {epoch} of {epochs}"):
            vectors, labels = _forward(encoder, batch)
            logits = head(functional.dropout(vectors, _HEAD_DROPOUT))[:, 0]
            loss = functional.binary_cross_entropy_with_logits(logits, labels, pos_weight=balance)
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(weights, 1.0)
            optimiser.step()
            schedule.step()
        with torch.no_grad():
            encoded = [_forward(encoder, batch) for batch in _batches(held_out, shuffler)]
            vectors, labels = (torch.cat(parts) for parts in zip(*encoded, strict=True))
            auc = roc_auc_score(labels.cpu(), head(vectors)[:, 0].cpu())
        progress.note(f"Epoch {epoch}: validation AUC {auc:.3f}")
        if auc <= best_auc:
            break
        best_auc, best = auc, encoder.adapters()
        if after_epoch:
            after_epoch(best)
    encoder.load_adapters(best)
    return best


def _passes(encoder: AdaptedTransformer, rows: Sequence[LabelledUse]) -> list[_Pass]:
    windows = encoder.windows([row.use for row in rows])
    return [_Pass([windows[at] for at in group], [rows[at].coded for at in group]) for group in share_passes(windows)]


def _batches(passes: Sequence[_Pass], shuffler: random.Random) -> list[list[_Pass]]:
    shuffled = shuffler.sample(passes, len(passes))
    batches: list[list[_Pass]] = []
    for start in range(0, len(shuffled), _SORTED_RUN):
        run = sorted(shuffled[start : start + _SORTED_RUN], key=lambda one: len(one.windows[0].ids))
        batches += [run[at : at + _WINDOWS_A_STEP] for at in range(0, len(run), _WINDOWS_A_STEP)]
    shuffler.shuffle(batches)
    return batches


def _forward(encoder: AdaptedTransformer, batch: Sequence[_Pass]) -> tuple[Tensor, Tensor]:
    if new := [one for one in batch if one.states is None]:
        for one, states in zip(new, encoder.frozen_states([one.windows[0].ids for one in new]), strict=True):
            one.states = states.half().cpu()
    frozen = [one.states for one in batch if one.states is not None]
    labels = torch.tensor([float(label) for one in batch for label in one.labels], device=encoder.device)
    return encoder.adapted_vectors(frozen, [one.windows for one in batch]), labels
