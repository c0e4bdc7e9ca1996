"""ELMo (Peters et al. 2018) in torch, computed straight from the tensors of AllenAI's weight files."""

import json
from collections.abc import Sequence
from pathlib import Path

import h5py
import torch
from torch import Tensor
from torch.nn import functional

# Character ids above the 256 bytes.
SENTENCE_START, SENTENCE_END, _TOKEN_START, _TOKEN_END, _PADDING = range(256, 261)
_ACTIVATIONS = {"relu": torch.relu, "tanh": torch.tanh}

States = dict[str, tuple[Tensor, Tensor]]
"""The output and the memory of each LSTM cell."""


class ElmoNetwork:
    def __init__(self, options_file: Path, weights_file: Path, device: str = "cpu") -> None:
        options = json.loads(options_file.read_bytes())
        self._characters, self._lstm, self._device = options["char_cnn"], options["lstm"], device
        self._weights: dict[str, Tensor] = {}
        with h5py.File(weights_file, "r") as file:
            file.visititems(self._keep)

    @property
    def dimension(self) -> int:
        return int(self._lstm["n_layers"] * 2 * self._lstm["projection_dim"])

    @torch.no_grad()
    def layers(self, tokens: Sequence[str], states: States | None = None) -> Tensor:
        """The LSTM layers' outputs, as layer × token × (forward, backward).

        Cells start from zero, or from `states`, which is then updated to carry on into the next sentence.
        """
        states = {} if states is None else states
        spellings = [[SENTENCE_START], *(list(token.encode(errors="ignore")) for token in tokens), [SENTENCE_END]]
        embedded = self._embed(spellings)
        forward, backward = self._stack(0, embedded, states), self._stack(1, embedded.flip(0), states).flip(1)
        return torch.cat([forward, backward], dim=-1)[:, 1:-1]

    def _keep(self, name: str, item: object) -> None:
        if isinstance(item, h5py.Dataset):
            self._weights[name] = torch.tensor(item[...], dtype=torch.float32, device=self._device)

    def _embed(self, spellings: Sequence[list[int]]) -> Tensor:
        """Each token's vector out of context: convolutions over its characters, highway layers and a projection."""
        length = self._characters["max_characters_per_token"]
        marked = [[_TOKEN_START, *spelling[: length - 2], _TOKEN_END] for spelling in spellings]
        ids = torch.tensor([row + [_PADDING] * (length - len(row)) for row in marked], device=self._device)
        characters = self._weights["char_embed"][ids].transpose(1, 2)
        features = []
        for at in range(len(self._characters["filters"])):
            kernel, bias = self._weights[f"CNN/W_cnn_{at}"][0].permute(2, 1, 0), self._weights[f"CNN/b_cnn_{at}"]
            features.append(functional.conv1d(characters, kernel, bias).amax(dim=-1))
        vectors = _ACTIVATIONS[self._characters["activation"]](torch.cat(features, dim=-1))
        for at in range(self._characters["n_highway"]):
            gate = torch.sigmoid(self._affine(f"CNN_high_{at}", "carry", vectors))
            vectors = gate * torch.relu(self._affine(f"CNN_high_{at}", "transform", vectors)) + (1 - gate) * vectors
        return self._affine("CNN_proj", "proj", vectors)

    def _affine(self, group: str, name: str, vectors: Tensor) -> Tensor:
        return vectors @ self._weights[f"{group}/W_{name}"] + self._weights[f"{group}/b_{name}"]

    def _stack(self, direction: int, vectors: Tensor, states: States) -> Tensor:
        layers = []
        for at in range(self._lstm["n_layers"]):
            outputs = self._run_cell(f"RNN_{direction}/RNN/MultiRNNCell/Cell{at}/LSTMCell", vectors, states)
            vectors = outputs + vectors if at and self._lstm["use_skip_connections"] else outputs
            layers.append(vectors)
        return torch.stack(layers)

    def _run_cell(self, cell: str, vectors: Tensor, states: States) -> Tensor:
        """TensorFlow's LSTM with a projection. torch's own cannot clip its memory or its output."""
        weight, bias, projection = (self._weights[f"{cell}/{name}"] for name in ("W_0", "B", "W_P_0"))
        memory_clip, output_clip, inputs = self._lstm["cell_clip"], self._lstm["proj_clip"], vectors.shape[1]
        output, memory = states.get(cell, (torch.zeros_like(projection[0]), torch.zeros_like(projection[:, 0])))
        outputs = []
        for from_input in vectors @ weight[:inputs] + bias:
            admit, candidate, forget, emit = (from_input + output @ weight[inputs:]).chunk(4)
            memory = admit.sigmoid() * candidate.tanh() + (forget + 1).sigmoid() * memory
            memory = memory.clamp(-memory_clip, memory_clip)
            output = ((emit.sigmoid() * memory.tanh()) @ projection).clamp(-output_clip, output_clip)
            outputs.append(output)
        states[cell] = output, memory
        return torch.stack(outputs)
