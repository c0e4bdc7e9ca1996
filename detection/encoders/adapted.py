"""The transformer in torch: the form that is trained, that runs on a GPU, and that int8 is checked against.

Adapters are low-rank changes (LoRA) to the top layers. The layers below stay frozen, so training computes them once.
The last layer is computed only for the mean of a use's tokens, since nothing reads its other outputs.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from detection.encoders.base import Vectors, Weights
from detection.encoders.checkpoint import LINEAR_MAPS, WINDOW, Checkpoint
from detection.encoders.windows import Window, cut_window, pooling, share_passes
from lexicons.types import Use

# All of the default encoder, and the top half of a twelve-layer one.
ADAPTED_LAYERS = 6
# 2.7 MB of adapters in half precision.
ADAPTER_RANK = 32
_WINDOWS_A_BATCH = 32


class _Adapter(nn.Module):
    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(ADAPTER_RANK, frozen.in_features) / (3 * frozen.in_features) ** 0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, ADAPTER_RANK))

    def forward(self, states: Tensor) -> Tensor:
        change = functional.linear(functional.linear(states, self.down), self.up)
        return functional.linear(states, self.frozen.weight, self.frozen.bias) + change


class AdaptedTransformer:
    def __init__(
        self,
        checkpoint: Checkpoint,
        adapters: Weights | None = None,
        *,
        adapted_layers: int = ADAPTED_LAYERS,
        window: int = WINDOW,
        device: str = "cpu",
    ) -> None:
        from transformers import AutoModel, logging

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        self.checkpoint, self.window, self.device = checkpoint, window, device
        already_adapted = [int(name.split(".")[2]) for name in adapters or ()]
        self.frozen_layers = min(already_adapted, default=max(0, checkpoint.layers - adapted_layers))
        self._model = AutoModel.from_pretrained(
            checkpoint.folder,
            add_pooling_layer=False,
            use_safetensors=True,
            local_files_only=True,
            num_hidden_layers=checkpoint.layers,
        )
        self._model.float().eval().requires_grad_(False)
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(0)
            for layer in self._model.encoder.layer[self.frozen_layers :]:
                for name in LINEAR_MAPS:
                    layer.set_submodule(name, _Adapter(layer.get_submodule(name)))
        self._model.to(device)
        self.load_adapters(adapters or {})

    @property
    def dimension(self) -> int:
        return 2 * self.checkpoint.width

    @property
    def description(self) -> Mapping[str, Any]:
        return self.checkpoint.describe(self.window)

    def trainable(self) -> dict[str, Tensor]:
        return {name: weight for name, weight in self._model.named_parameters() if weight.requires_grad}

    def adapters(self) -> dict[str, Vectors]:
        return {name: weight.detach().cpu().numpy().copy() for name, weight in self.trainable().items()}

    def load_adapters(self, adapters: Weights) -> None:
        weights = self.trainable()
        for name, values in adapters.items():
            weights[name].data = torch.tensor(values, device=self.device)

    def windows(self, uses: Sequence[Use]) -> list[Window]:
        return [cut_window(use, self.checkpoint.tokenizer, self.window) for use in uses]

    @torch.no_grad()
    def encode(self, uses: Sequence[Use]) -> Vectors:
        windows = self.windows(uses)
        passes = sorted(share_passes(windows), key=lambda positions: len(windows[positions[0]].ids))
        vectors = np.zeros((len(uses), self.dimension), dtype=np.float32)
        for start in range(0, len(passes), _WINDOWS_A_BATCH):
            batch = passes[start : start + _WINDOWS_A_BATCH]
            states = self.frozen_states([windows[positions[0]].ids for positions in batch])
            encoded = self.adapted_vectors(states, [[windows[at] for at in positions] for positions in batch])
            vectors[[at for positions in batch for at in positions]] = encoded.cpu().numpy()
        return vectors

    @torch.no_grad()
    def frozen_states(self, ids: Sequence[tuple[int, ...]]) -> list[Tensor]:
        """The token states that enter the first adapted layer."""
        padding = self.checkpoint.config["pad_token_id"]
        padded, present = self._pad([torch.tensor(row) for row in ids], padding)
        states = self._model.embeddings(input_ids=padded)
        for layer in self._model.encoder.layer[: self.frozen_layers]:
            states = _attend(layer, states, states, present)
        return [row[: len(tokens)] for row, tokens in zip(states, ids, strict=True)]

    def adapted_vectors(self, frozen: Sequence[Tensor], uses: Sequence[Sequence[Window]]) -> Tensor:
        """A vector for each of `uses[i]`, which lie in the window whose states are `frozen[i]`, in that order."""
        states, present = self._pad([row.float() for row in frozen])
        *middle, last = self._model.encoder.layer[self.frozen_layers :]
        for layer in middle:
            states = _attend(layer, states, states, present)
        pools, used = self._pad([torch.from_numpy(pooling(windows, states.shape[1])) for windows in uses])
        use_view = _attend(last, pools @ states, states, present)
        window_view = (states * present[..., None]).sum(1, keepdim=True) / present.sum(1)[:, None, None]
        return torch.cat([use_view, window_view.expand_as(use_view)], dim=-1)[used]

    def _pad(self, rows: list[Tensor], value: float = 0) -> tuple[Tensor, Tensor]:
        padded = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=value)
        present = torch.arange(padded.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]
        return padded.to(self.device), present.to(self.device)


def _attend(layer: Any, queries: Tensor, states: Tensor, present: Tensor) -> Tensor:
    """A transformer layer's output at `queries` alone."""
    attention = layer.attention.self

    def heads(projected: Tensor) -> Tensor:
        return projected.unflatten(-1, (attention.num_attention_heads, -1)).transpose(1, 2)  # type: ignore

    attended = functional.scaled_dot_product_attention(
        heads(attention.query(queries)),
        heads(attention.key(states)),
        heads(attention.value(states)),
        attn_mask=present[:, None, None, :],
    )
    mixed = layer.attention.output(attended.transpose(1, 2).flatten(2), queries)
    output: Tensor = layer.output(layer.intermediate(mixed), mixed)
    return output
