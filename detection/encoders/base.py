"""What CODE needs of an encoder."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from lexicons.types import Use

Vectors = NDArray[np.float32]
Weights = Mapping[str, Vectors]


class Encoder(Protocol):
    @property
    def dimension(self) -> int: ...

    @property
    def description(self) -> Mapping[str, Any]:
        """All that the vectors depend on, adapters apart, as JSON values. A model folder stores it."""

    def encode(self, uses: Sequence[Use]) -> Vectors:
        """A row for each use, which must not depend on the other uses."""
