"""Where models and cached results are kept."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def models_folder() -> Path:
    """Downloaded and converted models. `CODEWORDS_MODELS` moves it."""
    return Path(os.environ.get("CODEWORDS_MODELS") or user_cache_path("codewords") / "models")


def cache_folder() -> Path:
    """Results that can be computed again. `CODEWORDS_CACHE` moves it."""
    return Path(os.environ.get("CODEWORDS_CACHE") or user_cache_path("codewords") / "cache")
