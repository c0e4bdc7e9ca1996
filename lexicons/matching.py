"""Finding the uses of terms in a text."""

import re
from collections.abc import Iterable, Mapping, Sequence

from lexicons.terms import written_forms
from lexicons.types import Use


class Matcher:
    def __init__(
        self, terms: Iterable[str], *, exceptions: Mapping[str, Sequence[str]] | None = None, evasive: bool = True
    ) -> None:
        self.terms = tuple(dict.fromkeys(terms))
        self._patterns = {
            term: re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, written_forms(term)))})(?!\w)", re.IGNORECASE)
            for term in self.terms
        }

    def find(self, text: str) -> list[Use]:
        """Every use of every term, in text order."""
        uses = [Use(term, text, *m.span()) for term, pattern in self._patterns.items() for m in pattern.finditer(text)]
        return sorted(uses, key=lambda use: (use.start, use.end))
