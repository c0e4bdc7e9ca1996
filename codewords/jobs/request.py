"""What every discovery method is given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from lexicons.progress import Progress
from lexicons.types import Post, Use
from lexicons.watchlist import Watchlist

if TYPE_CHECKING:
    from detection.detector import Detector


@dataclass(frozen=True, kw_only=True)
class Request:
    posts: Sequence[Post]
    seeds: tuple[str, ...]
    """The seeds that occur."""
    seed_uses: Mapping[int, Sequence[Use]]
    """Their uses, by the post's place in `posts`."""
    watchlist: Watchlist
    """Its decided terms, like the seeds, must not be listed."""
    top: int
    model: Path | None
    device: str
    progress: Progress

    @cached_property
    def detector(self) -> "Detector":
        from codewords.models.detectors import load_detector

        return load_detector(self.model, device=self.device, progress=self.progress)

    def general_scores(self, uses: Sequence[Use]) -> list[float]:
        return [judgement.score for judgement in self.detector.judge(uses, general_only=True)]
