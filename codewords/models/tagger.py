"""spaCy's parts of speech and named entities, as the graph method's filters want them."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from codewords.models.vectors import damaged_model
from discovery.graph.filters import Token

# Entities that name one particular thing. Nationalities and creeds (NORP), dates and amounts do not.
_NAMES = frozenset(["PERSON", "ORG", "GPE", "LOC", "FAC", "PRODUCT", "EVENT", "WORK_OF_ART", "LAW", "LANGUAGE"])
# spaCy's default of 256 takes gigabytes when the posts are long.
_POSTS_AT_ONCE = 16


def tag(texts: Iterable[str], folder: Path) -> Iterator[list[Token]]:
    for document in _pipeline(folder).pipe(texts, batch_size=_POSTS_AT_ONCE):
        yield [
            Token(token.text, token.tag_.startswith("NN"), token.ent_type_ in _NAMES)
            for token in document
            if not token.is_space
        ]


@lru_cache(maxsize=1)
def _pipeline(folder: Path) -> Any:
    import spacy

    try:
        return spacy.load(folder, exclude=["parser", "senter", "attribute_ruler", "lemmatizer"])
    except (OSError, ValueError, EOFError) as error:
        raise damaged_model(folder, error) from error
