"""The posts that the shipped model may learn from."""

import gzip
import html
import json
import re
import zlib
from pathlib import Path
from typing import Any

from lexicons.nonwords import blank_nonwords

# These stay unseen, so that the Operation Google data measures the model on new words.
_OPERATION_GOOGLE = re.compile(
    r"googl|skyp|yahoo|\bbings?\b|skittle|butterfl|fish ?bucket|durden|car ?salesm|leppo|\bpepes?\b|m&m", re.IGNORECASE
)
# One word in this many is held out whole, for early stopping and calibration.
_HELD_OUT_ONE_IN = 12


def read_rows(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8", newline="\n") as file:
        rows = [json.loads(line) for line in file]
    for row in rows:
        row["text"] = html.unescape(row["text"])
    return [row for row in rows if not _OPERATION_GOOGLE.search(f"{row['text']} {row.get('word', '')}")]


def is_held_out(word: str) -> bool:
    return zlib.crc32(word.lower().encode()) % _HELD_OUT_ONE_IN == 0


def as_typed(text: str) -> str:
    """Undo a corpus's tokenising and markup, which would tell the model where a post came from."""
    text = re.sub(r"<\w+>|[*\[\]]|\(\s*\)", " ", blank_nonwords(text))
    text = re.sub(r" +(?=[.,!?;:)]|n't\b|'(?:s|m|re|ve|ll|d)\b)|(?<=\() +", "", text)
    return re.sub(r"[ \t]+", " ", text).strip()


def sentences(text: str) -> list[str]:
    return [sentence for sentence in re.split(r"(?<=[.!?]) +|\n+", text) if sentence.strip()]
