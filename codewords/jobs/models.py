"""Listing and fetching the models that the defaults need."""

from dataclasses import dataclass
from pathlib import Path

from codewords.models.folder import SHIPPED, read_model
from codewords.models.hub import MASKED_WORD_MODEL, installed_folder, load_checkpoint
from codewords.models.spacy_model import installed_spacy_folder, spacy_folder
from codewords.models.vectors import spacy_vector_table
from lexicons.progress import LOGGED, Progress


@dataclass(frozen=True)
class ModelStatus:
    name: str
    purpose: str
    folder: Path | None
    """None until it is downloaded."""


def list_models() -> list[ModelStatus]:
    return [
        ModelStatus("default", "the shipped CODE model", SHIPPED),
        *(ModelStatus(name, purpose, installed_folder(name)) for name, purpose in _transformers().items()),
        ModelStatus("en_core_web_md", "word vectors and tagging", installed_spacy_folder()),
    ]


def download_models(*, progress: Progress = LOGGED) -> list[ModelStatus]:
    for name in _transformers():
        load_checkpoint(name, progress)
    spacy_vector_table(spacy_folder(progress))
    return list_models()


def _transformers() -> dict[str, str]:
    purposes = {read_model().encoder["name"]: ["the shipped model's encoder"]}
    purposes.setdefault(MASKED_WORD_MODEL, []).append("guesses what fills a word's slots")
    return {name: "; ".join(jobs) for name, jobs in purposes.items()}
