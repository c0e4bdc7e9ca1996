"""Posts from any source."""

import csv
import gzip
import json
import os
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from codewords.reading.counts import Counts
from codewords.reading.options import DEFAULTS, ReadOptions
from codewords.reading.sources import STDIN, Source, source_files
from lexicons.errors import CodewordsError
from lexicons.types import Post


def read_posts(source: Source, options: ReadOptions = DEFAULTS, counts: Counts | None = None) -> Iterator[Post]:
    counts = Counts() if counts is None else counts
    before = counts.read
    for row, item in enumerate([Path(source)] if isinstance(source, str | os.PathLike) else source, 1):
        if isinstance(item, str | Post):
            counts.read += 1
            yield Post(item, row=row) if isinstance(item, str) else item
            continue
        for path in [STDIN] if item == STDIN else source_files(item):
            for number, record in enumerate(records(path), 1):
                if text := (record.get(options.text_field or "text") or "").strip():
                    counts.read += 1
                    id, when = record.get("id"), record.get("time") or record.get("created_at")
                    try:
                        time = datetime.fromisoformat(when).astimezone(UTC)
                    except (TypeError, ValueError):
                        time = None
                    kept = {name: str(record.get(name, "")) for name in options.keep}
                    yield Post(
                        text, None if id is None else str(id), record.get("author"), time, str(path), number, kept
                    )
    if counts.read == before:
        raise CodewordsError("The input holds no posts.")


def records(path: Path) -> Iterator[Any]:
    opener: Any = gzip.open if path.suffix == ".gz" else open
    with sys.stdin if path == STDIN else opener(path, "rt", encoding="utf-8-sig", newline="") as file:
        if ".csv" in path.suffixes:
            yield from csv.DictReader(file)
        else:
            yield from (json.loads(line) if line.startswith("{") else {"text": line} for line in file)
