"""Labelled uses."""

from codewords.reading.counts import Counts
from codewords.reading.options import DEFAULTS, ReadOptions
from codewords.reading.sources import Source, source_files
from codewords.reading.term_lists import read_table
from lexicons.types import LabelledUse


def read_labelled(source: Source, options: ReadOptions = DEFAULTS, counts: Counts | None = None) -> list[LabelledUse]:
    from lexicons.matching import Matcher

    rows = [row for path in source_files(source) for row in read_table(path)]
    return [
        LabelledUse(use, row["label"] in ("1", "coded"))
        for row in rows
        for use in Matcher([row["word"]]).find(row["text"])[:1]
    ]
