"""Parquet files and pandas frames."""

from collections.abc import Iterator
from typing import Any

from codewords.reading import limits
from codewords.reading.counts import Unreadable
from codewords.reading.fields import Record, column_keys
from codewords.reading.files.streams import Stream
from codewords.reading.files.tables import Table

# Few enough that a batch of posts at the length limit still fits in memory.
_BATCH_ROWS = 256


def parquet_table(stream: Stream) -> Iterator[Table]:
    from pyarrow import ArrowException
    from pyarrow.parquet import ParquetFile

    def damaged(error: Exception) -> Unreadable:
        return Unreadable(f"{stream.name} is not a whole Parquet file ({error}). Fetch or write it again.")

    def records() -> Iterator[tuple[int, Record]]:
        try:
            for batch in parquet.iter_batches(_BATCH_ROWS, use_threads=False):
                for cells in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    yield 0, dict(zip(columns, cells, strict=True))
        except (ArrowException, OSError, ValueError, OverflowError) as error:
            raise damaged(error) from error

    with stream.seekable() as file:
        try:
            parquet = ParquetFile(file, buffer_size=2**20, pre_buffer=False)
            columns = column_keys(parquet.schema_arrow.names)
            groups = [parquet.metadata.row_group(number) for number in range(parquet.num_row_groups)]
        except (ArrowException, OSError, ValueError) as error:
            raise damaged(error) from error
        if any(group.total_byte_size > max(group.num_rows, _BATCH_ROWS) * limits.PARQUET_ROW_BYTES for group in groups):
            limit = f"{limits.PARQUET_ROW_BYTES >> 20} MB"
            raise Unreadable(f"{stream.name} is over the limit of {limit} a row. Write it with fewer columns.")
        yield Table(stream.name, "Parquet", records(), columns)


def is_frame(source: object) -> bool:
    return hasattr(source, "itertuples") and hasattr(source, "columns")


def frame_table(frame: Any) -> Table:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    columns = column_keys(frame.columns)

    def records() -> Iterator[tuple[int, Record]]:
        for start in range(0, len(frame), _BATCH_ROWS * 16):
            batch = frame.iloc[start : start + _BATCH_ROWS * 16]
            # pandas has several marks for a missing value.
            for cells in batch.astype(object).where(batch.notna(), None).to_numpy().tolist():
                yield 0, dict(zip(columns, cells, strict=True))

    return Table("", "pandas frame", records(), columns)
