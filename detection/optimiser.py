"""Gradient descent for networks so small that torch's overheads outweigh the arithmetic."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor
from torch.optim.adamw import adamw


class AdamW:
    """torch's own step, without its `Optimizer` class, which takes seconds to import torch's compiler."""

    def __init__(self, weights: Sequence[Tensor], learning_rate: float, weight_decay: float) -> None:
        self._weights, self._learning_rate, self._weight_decay = list(weights), learning_rate, weight_decay
        self._means, self._squares = ([torch.zeros_like(weight) for weight in weights] for _ in range(2))
        self._steps = [torch.tensor(0.0) for _ in weights]

    def descend(self, loss: Tensor) -> None:
        slopes = list(torch.autograd.grad(loss, self._weights, materialize_grads=True))
        with torch.no_grad():
            adamw(
                self._weights, slopes, self._means, self._squares, [], self._steps,
                lr=self._learning_rate, weight_decay=self._weight_decay, beta1=0.9, beta2=0.999, eps=1e-8,
                amsgrad=False, maximize=False, fused=loss.is_cpu,
            )  # fmt: skip


@contextmanager
def one_thread() -> Iterator[None]:
    """It is as fast here, and the weights then do not depend on the number of cores."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
