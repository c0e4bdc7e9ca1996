"""Finding a table's header among the titles, notes and blank rows that people put above it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from codewords.reading.fields import AUTHOR_NAMES, ID_NAMES, TEXT_NAMES, TIME_NAMES, squash

ROWS_JUDGED = 50
_LONGEST_NAME = 100
_KNOWN = TEXT_NAMES.union(
    ID_NAMES, AUTHOR_NAMES, TIME_NAMES, ["word", "label", "term", "decision", "title", "subreddit"]
)
_NOTE = re.compile(r"^# |^[\w ]{1,30}: ")
_NUMBER_OR_DATE = re.compile(r"\d[\d\s.,:/+\-TZE]*")

Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Wanted:
    """What the caller looks for in a table: a header with one of these squashed names, or any header if none."""

    names: frozenset[str]
    bare_column: str | None = None
    """The key under which to give the cells of a single column that has no header."""
    numbered: bool = False
    """Whether a table without a header may have its columns numbered from 1."""
    lines_first: bool = False
    """Whether a text file is a table only under a header of several columns. In a list, `word` can be a term."""


@dataclass(frozen=True)
class Header:
    row: int
    """Its index. Data starts below it, so a table without a header has -1."""
    names: Sequence[str]
    known: int = 0
    """How many of the names are familiar: the measure of how sure this is."""


def find_header(rows: Rows, wanted: Wanted) -> Header | None:
    """The first row that names a wanted column, and is neither a note above the table nor a row of its data."""
    widths = [_filled(row) for row in rows]
    usual = usual_width(rows)
    candidates = []
    for index, row in enumerate(rows):
        names = {squash(cell) for cell in row if cell.strip() and len(cell) <= _LONGEST_NAME}
        if not (names & wanted.names if wanted.names else names):
            continue
        known = len(names & (_KNOWN | wanted.names))
        is_first = all(3 * width <= 2 * widths[index] for width in widths[:index])
        set_apart = index > 0 and (not widths[index - 1] or all(_NOTE.search("".join(row)) for row in rows[:index]))
        has_data = any(len(cell) > _LONGEST_NAME or is_number_or_date(cell) for cell in row)
        if is_first or (not has_data and (set_apart or known > 1)):
            candidates.append(Header(index, row, known))
    if full := [header for header in candidates if 3 * widths[header.row] > 2 * usual]:
        # Above a table of two columns, a note such as "Comment: second try" is as wide as the header.
        return full[0] if usual > 2 else next((header for header in full if header.known > 1), full[0])
    return max(reversed(candidates), key=lambda header: header.known) if candidates and wanted.names else None


def assumed_header(rows: Rows, wanted: Wanted) -> Header:
    """For a table that names no wanted column: a made-up header if the caller takes one, else its first full row."""
    width = max(map(len, rows), default=0)
    filled = {column for row in rows for column, cell in enumerate(row) if cell.strip()}
    if wanted.bare_column and len(filled) <= 1:
        return Header(-1, [""] * min(filled, default=0) + [wanted.bare_column])
    if wanted.numbered:
        return Header(-1, [""] * width)
    usual = usual_width(rows)
    index = next((index for index, row in enumerate(rows) if _filled(row) >= usual), -1)
    return Header(index, rows[index] if rows else [])


def usual_width(rows: Rows) -> int:
    widths = Counter(filter(None, map(_filled, rows)))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def is_number_or_date(cell: str) -> bool:
    return bool(_NUMBER_OR_DATE.fullmatch(cell.strip()))


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)
