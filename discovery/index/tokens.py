"""Cutting a segment's texts into tokens."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from discovery.index.segment import POSTS_A_SEGMENT, Segment, segment_bytes, segment_table
from discovery.index.tables import arrow_bytes
from discovery.language import Language, lower_case
from lexicons.nonwords import nonword_spans
from lexicons.types import Post


def token_bytes(language: Language, texts: Sequence[str]) -> bytes:
    """The content of a segment's file of tokens: one row, with a list in each column."""
    is_english = language.spoken.is_english

    def cut(piece: str | None) -> list[str]:
        if piece is None:
            return [""]
        return [piece] if is_english and piece.isalpha() and piece.isascii() else language.tokens(piece)

    # No English token depends on what lies beyond a space, and most of what stands between two spaces comes again.
    pieces: list[str | None] = []
    for text in texts:
        pieces += text.split(" ") if is_english and not nonword_spans(text) else [text]
        pieces.append(None)
    distinct = pa.array(pieces, pa.string()).dictionary_encode("encode")
    of_pieces = pa.array(list(map(cut, distinct.dictionary.to_pylist())), pa.list_(pa.string()))
    written = of_pieces.values.dictionary_encode()
    tokens = pa.ListArray.from_arrays(of_pieces.offsets, written.indices).take(distinct.indices).flatten()
    forms = written.dictionary.to_pylist()
    columns = {
        "token": tokens.cast(pa.from_numpy_dtype(np.min_scalar_type(len(forms)))),
        "form": pa.array(list(map(lower_case, forms)), pa.string()),
        "capital": pa.array(list(map(str.istitle, forms)), pa.bool_()),
        "count": pa.array(np.bincount(tokens, minlength=len(forms))),
    }
    return arrow_bytes(pa.table({name: pa.ListArray.from_arrays([0, len(one)], one) for name, one in columns.items()}))


def write_segments(
    folder: Path, posts: Sequence[Post], language: Language, size: int = POSTS_A_SEGMENT
) -> list[Segment]:
    """For an index that is not kept."""
    segments = []
    for at in range(0, len(posts), size):
        some, paths = posts[at : at + size], [folder / f"posts-{at}.parquet", folder / f"tokens-{at}.arrows"]
        paths[0].write_bytes(segment_bytes(segment_table(some)))
        paths[1].write_bytes(token_bytes(language, [post.text for post in some]))
        segments.append(Segment(*paths))
    return segments
