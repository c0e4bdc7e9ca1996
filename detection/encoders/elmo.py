"""The paper's encoder. A use's vector is ELMo's two LSTM layers at its tokens, side by side: 2,048 at full size."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from detection.encoders.base import Vectors
from detection.encoders.checkpoint import WINDOW
from detection.encoders.elmo_network import ElmoNetwork
from detection.encoders.windows import uniform_parts
from lexicons.errors import CodewordsError
from lexicons.types import Use

# ELMo learnt from text with punctuation and clitics split off: "don 't", "bing 's".
_TOKEN = re.compile(r"'(?:s|t|d|m|re|ve|ll)\b|\w+(?:[-&]\w+)*|\S")
# A generous bound, so that a long post is cut before it is tokenised.
_CHARACTERS_A_TOKEN = 12


@dataclass(frozen=True)
class ElmoFiles:
    name: str
    options: Path
    weights: Path
    sha256: str
    """Of both files."""


class ElmoEncoder:
    """Each use is read alone and from a zero state, so that no score depends on the posts before it."""

    def __init__(self, files: ElmoFiles, *, window: int = WINDOW, device: str = "cpu") -> None:
        self.files, self.window = files, window
        try:
            self._network = ElmoNetwork(files.options, files.weights, device)
            # Only a pass through the network shows whether the two files belong together.
            self._network.layers(["word"]).transpose(0, 1).reshape(self._network.dimension)
        except (OSError, ValueError, LookupError, TypeError, RuntimeError) as error:
            raise CodewordsError(
                f"{files.options} and {files.weights.name} are not a whole ELMo model ({error}). "
                "Replace them with one model's options and weights, as AllenAI published them."
            ) from error

    @property
    def dimension(self) -> int:
        return self._network.dimension

    @property
    def description(self) -> Mapping[str, Any]:
        return {
            "kind": "elmo",
            "name": self.files.name,
            "sha256": self.files.sha256,
            "window": self.window,
            "views": ["use: each LSTM layer"],
        }

    def encode(self, uses: Sequence[Use]) -> Vectors:
        vectors = np.zeros((len(uses), self.dimension), dtype=np.float32)
        for vector, use in zip(vectors, uses, strict=True):
            before, form, after = map(_TOKEN.findall, uniform_parts(use, self.window * _CHARACTERS_A_TOKEN))
            form = form[: self.window] or [""]
            room = self.window - len(form)
            before = before[max(0, len(before) - max(room // 2, room - len(after))) :]
            layers = self._network.layers([*before, *form, *after[: room - len(before)]])
            vector[:] = layers[:, len(before) : len(before) + len(form)].mean(dim=1).flatten().cpu().numpy()
        return vectors
