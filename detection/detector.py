"""An encoder and a CODE model, which together judge uses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from detection.encoders.base import Encoder
from detection.layers import CodeModel, layer_key
from lexicons.types import Use

# Above it the coded anchor is the nearer one.
THRESHOLD = 0.5
# Each word tried costs a pass of the encoder.
_EXPLAINED_WORDS_A_SIDE = 12
_WORDS_SHOWN = 5
_SMALLEST_SHOWN_CHANGE = 0.001


@dataclass(frozen=True, slots=True)
class Judgement:
    score: float
    layer: str


@dataclass(frozen=True)
class Detector:
    encoder: Encoder
    model: CodeModel
    identity: str = ""
    """Changes whenever a score could."""

    def judge(self, uses: Sequence[Use], *, general_only: bool = False) -> list[Judgement]:
        words = None if general_only else [use.term for use in uses]
        scores = self.model.scores(self.encoder.encode(uses), words)
        layers = [
            "general" if general_only or layer_key(u.term) not in self.model.specific else "specific" for u in uses
        ]
        return [Judgement(float(score), layer) for score, layer in zip(scores, layers, strict=True)]

    def explain(self, use: Use) -> list[tuple[str, float]]:
        """The nearby words whose removal changes the score most. A positive figure pushed it towards coded."""
        words = list(re.finditer(r"\S+", use.text))
        nearby = [word for word in words if word.end() <= use.start][-_EXPLAINED_WORDS_A_SIDE:]
        nearby += [word for word in words if word.start() >= use.end][:_EXPLAINED_WORDS_A_SIDE]
        whole, *without = self.judge([use, *(_remove(use, *word.span()) for word in nearby)])
        changes = [(word[0], whole.score - rest.score) for word, rest in zip(nearby, without, strict=True)]
        changes = [change for change in changes if abs(change[1]) >= _SMALLEST_SHOWN_CHANGE]
        return sorted(changes, key=lambda change: -abs(change[1]))[:_WORDS_SHOWN]


def _remove(use: Use, start: int, end: int) -> Use:
    shift = end - start if end <= use.start else 0
    return Use(use.term, use.text[:start] + use.text[end:], use.start - shift, use.end - shift)
