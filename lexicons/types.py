"""Posts, terms, and the uses of terms in posts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Post:
    """One cleaned post. `time` is UTC, `row` counts the records of `source` from 1, `fields` holds kept columns.

    Posts of one conversation share a `thread`. `reply_to` is the `id` of the post that this one answers, and `link`
    its address on the web.
    """

    text: str
    id: str | None = None
    author: str | None = None
    time: datetime | None = None
    source: str = ""
    row: int = 0
    fields: Mapping[str, str] = field(default_factory=dict, hash=False)
    thread: str | None = None
    reply_to: str | None = None
    link: str | None = None


@dataclass(frozen=True, slots=True)
class Use:
    """One occurrence of `term` (as the user gave it) at code points `start` to `end` of `text`."""

    term: str
    text: str
    start: int
    end: int
    meaning: str = ""
    """The coded meaning that is in question, if one is known."""

    @property
    def form(self) -> str:
        """The term as this post writes it."""
        return self.text[self.start : self.end]


@dataclass(frozen=True, slots=True)
class LabelledUse:
    use: Use
    coded: bool


@dataclass(frozen=True)
class Term:
    """A term, with all that is known of it. Its uses are reported under `name`, however they are spelt."""

    name: str
    spellings: tuple[str, ...] = ()
    """Further ones. The matcher finds the plurals, endings and disguises of each by itself."""
    exceptions: tuple[str, ...] = ()
    """Phrases inside which it is not a use: `chronic pain`."""
    meaning: str = ""
    category: str = ""
    always_coded: bool = False
    marks: tuple[LabelledUse, ...] = field(default=(), repr=False)
    """The uses that a person judged."""
    is_vouched_for: bool = True
    """False for one that is watched only because it is documented, and that may hide nothing in these posts."""

    @property
    def written(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self.name, *self.spellings)))

    @property
    def bare(self) -> "Term":
        """With only what decides which uses it has."""
        return Term(self.name, self.spellings, self.exceptions)


def as_terms(terms: Iterable[Term | str]) -> tuple[Term, ...]:
    return tuple(Term(term) if isinstance(term, str) else term for term in terms)


def joined(term: Term, over: Term) -> Term:
    """All that is said of one term in two places. Where they differ, `over` is right."""
    marks = {(mark.use.text, mark.use.start): mark for mark in (*term.marks, *over.marks)}
    return Term(
        term.name,
        tuple(dict.fromkeys(term.spellings + over.spellings)),
        tuple(dict.fromkeys(term.exceptions + over.exceptions)),
        over.meaning or term.meaning,
        over.category or term.category,
        over.always_coded or term.always_coded,
        tuple(marks.values()),
        term.is_vouched_for,
    )
