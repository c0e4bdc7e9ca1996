"""Term lists and small tables."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from codewords.reading.posts import records


def read_table(path: Path, required: Sequence[str] = ()) -> Iterator[dict[str, str]]:
    for record in records(path):
        yield {"_".join(key.lower().split()): "" if value is None else str(value) for key, value in record.items()}


def read_term_lines(path: Path) -> list[str]:
    return [line.strip() for line in path.read_text(encoding="utf-8-sig").split("\n") if line.strip()]
