"""Discover code words in posts, and detect which uses are coded.

The names here are the public API, and keep working from release to release. They load on first use, so that importing
the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from codewords.jobs.context_options import ContextOptions
    from codewords.jobs.detect import detect
    from codewords.jobs.discover import discover
    from codewords.jobs.evaluate import Evaluation, evaluate
    from codewords.jobs.graph_method import GraphOptions
    from codewords.jobs.models import download_models
    from codewords.jobs.train import Training, train
    from codewords.reading import ReadOptions, read_posts
    from codewords.reports.candidates import write_candidates
    from codewords.reports.results import Detection, Discovery
    from discovery.results import Candidate
    from lexicons.errors import CodewordsError
    from lexicons.types import Post

__all__ = [
    "Candidate",
    "CodewordsError",
    "ContextOptions",
    "Detection",
    "Discovery",
    "Evaluation",
    "GraphOptions",
    "Post",
    "ReadOptions",
    "Training",
    "detect",
    "discover",
    "download_models",
    "evaluate",
    "read_posts",
    "train",
    "write_candidates",
]

_HOMES = {
    "codewords.jobs.context_options": ("ContextOptions",),
    "codewords.jobs.detect": ("detect",),
    "codewords.jobs.discover": ("discover",),
    "codewords.jobs.evaluate": ("Evaluation", "evaluate"),
    "codewords.jobs.graph_method": ("GraphOptions",),
    "codewords.jobs.models": ("download_models",),
    "codewords.jobs.train": ("Training", "train"),
    "codewords.reading": ("ReadOptions", "read_posts"),
    "codewords.reports.candidates": ("write_candidates",),
    "codewords.reports.results": ("Detection", "Discovery"),
    "discovery.results": ("Candidate",),
    "lexicons.errors": ("CodewordsError",),
    "lexicons.types": ("Post",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'codewords' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
