"""The transformer in int8 on ONNX Runtime: the default on a CPU."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

from detection.encoders.base import Vectors, Weights
from detection.encoders.checkpoint import WINDOW, Checkpoint
from detection.encoders.windows import Window, cut_window, pooling, share_passes
from lexicons.types import Use

# Enough rows to keep the matrix kernels busy, and few enough to stay in the processor's cache.
_TOKENS_A_BATCH = 256


class QuantisedTransformer:
    """Batches hold windows of one length, so nothing is padded, and each core takes whole batches."""

    def __init__(
        self,
        checkpoint: Checkpoint,
        adapters: Weights | None = None,
        *,
        window: int = WINDOW,
        threads: int | None = None,
    ) -> None:
        self.checkpoint, self.window = checkpoint, window
        self._adapters = adapters or {}
        self._threads = threads or _usable_cores()

    @property
    def dimension(self) -> int:
        return 2 * self.checkpoint.width

    @property
    def description(self) -> Mapping[str, Any]:
        return self.checkpoint.describe(self.window)

    def encode(self, uses: Sequence[Use]) -> Vectors:
        return self.encode_windows([cut_window(use, self.checkpoint.tokenizer, self.window) for use in uses])

    def encode_windows(self, windows: Sequence[Window]) -> Vectors:
        vectors = np.zeros((len(windows), self.dimension), dtype=np.float32)
        if not windows:
            return vectors
        session, (words, positions) = self._session, self._embeddings

        def encode_batch(batch: list[list[int]]) -> None:
            ids = np.array([windows[group[0]].ids for group in batch])
            pools = np.stack([pooling([windows[at] for at in group], ids.shape[1]) for group in batch])
            use_view, window_view = session.run(
                None, {"embedded": words[ids] + positions[: ids.shape[1]], "pooling": pools}
            )
            vectors[np.array(batch)] = np.concatenate([use_view, np.broadcast_to(window_view, use_view.shape)], -1)

        with ThreadPoolExecutor(self._threads) as pool:
            list(pool.map(encode_batch, _batches(windows)))
        return vectors

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        from detection.encoders.onnx_graph import build_graph

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        graph = build_graph(self.checkpoint, self._adapters)
        return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    @cached_property
    def _embeddings(self) -> tuple[Vectors, Vectors]:
        words, positions, segments = (
            self.checkpoint.tensor(f"embeddings.{kind}_embeddings.weight")
            for kind in ("word", "position", "token_type")
        )
        return words, positions[self.checkpoint.first_position :] + segments[0]


def _batches(windows: Sequence[Window]) -> list[list[list[int]]]:
    def shape(group: list[int]) -> tuple[int, int]:
        return len(windows[group[0]].ids), len(group)

    batches: list[list[list[int]]] = []
    for (length, _), alike in groupby(sorted(share_passes(windows), key=shape, reverse=True), key=shape):
        groups, size = list(alike), max(1, _TOKENS_A_BATCH // length)
        batches += [groups[start : start + size] for start in range(0, len(groups), size)]
    return batches


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
