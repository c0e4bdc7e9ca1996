"""Tables on disk.

Posts are kept as Parquet, which is small and can be read in part. Arrays are read whole and often, so they are kept as
Arrow streams, which need no decoding. Those have no checksum of their own, so one follows the stream's end.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray
from xxhash import xxh3_64, xxh3_64_digest

from discovery.index.arrays import Ids, Ints
from lexicons.errors import CodewordsError

Columns = dict[str, NDArray[Any]]

PARQUET_FORM = {"use_dictionary": False, "write_statistics": False, "write_page_checksum": True, "compression": "lz4"}
_CHECKSUM_BYTES = 8
ENDINGS = (".parquet", ".arrows")


class DamagedIndex(CodewordsError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"A file of the index is damaged or gone: {path}. Read the posts again to rebuild it.")
        self.path = path

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        """A helper process may be the one to find it."""
        return DamagedIndex, (self.path,)


def as_table(columns: Mapping[str, Any]) -> pa.Table:
    """A matrix becomes a column of byte strings, a row each."""
    fields, arrays = [], []
    for name, values in columns.items():
        is_matrix = isinstance(values, np.ndarray) and values.ndim == 2
        if is_matrix:
            kind, buffer = pa.binary(values.shape[1] * values.itemsize), pa.py_buffer(np.ascontiguousarray(values))
            arrays.append(pa.FixedSizeBinaryArray.from_buffers(kind, len(values), [None, buffer]))
        else:
            arrays.append(pa.array(values))
        fields.append(pa.field(name, arrays[-1].type, False, {"items": values.dtype.str} if is_matrix else None))
    return pa.Table.from_arrays(arrays, schema=pa.schema(fields))


def parquet_bytes(table: pa.Table, **options: Any) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, **PARQUET_FORM | options)
    return bytes(sink.getvalue())


def read_table(path: Path, names: list[str] | None = None) -> pa.Table:
    with _opened(path) as file:
        return file.read(names, use_threads=False)


def read_rows(path: Path, rows: Ints | Ids, names: list[str] | None = None) -> pa.Table:
    """It unpacks only the groups of rows that hold them. All but the last group are of one size."""
    with _opened(path) as file:
        size = file.metadata.row_group(0).num_rows
        groups, places = np.unique(rows // size, return_inverse=True)
        return file.read_row_groups(groups.tolist() or [0], names, use_threads=False).take(places * size + rows % size)


def arrow_bytes(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    stream = sink.getvalue()
    return b"".join([stream, xxh3_64_digest(stream)])


def read_arrow(path: Path) -> pa.Table:
    try:
        content = np.fromfile(path, np.uint8).data
    except OSError as error:
        raise DamagedIndex(path) from error
    if xxh3_64_digest(content[:-_CHECKSUM_BYTES]) != content[-_CHECKSUM_BYTES:]:
        raise DamagedIndex(path)
    return pa.ipc.open_stream(pa.py_buffer(content)).read_all()


def write_columns(path: Path, columns: Mapping[str, Any]) -> None:
    """As `arrow_bytes`, with no copy of them in memory."""
    table, digest = as_table(columns), xxh3_64()
    with path.open("w+b") as file:
        with pa.ipc.new_stream(file, table.schema) as writer:
            writer.write_table(table)
        file.seek(0)
        while chunk := file.read(2**20):
            digest.update(chunk)
        file.write(digest.digest())


def read_columns(path: Path) -> Columns:
    return as_columns(read_arrow(path))


def as_columns(table: pa.Table) -> Columns:
    columns = {}
    for field, column in zip(table.schema, table.columns, strict=True):
        values = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
        if kind := (field.metadata or {}).get(b"items"):
            cells = np.frombuffer(values.buffers()[1] or b"", np.uint8, len(values) * field.type.byte_width)
            columns[field.name] = cells.reshape(-1, field.type.byte_width).view(kind.decode())
        else:
            columns[field.name] = values.to_numpy(zero_copy_only=False)
    return columns


def is_whole(path: Path) -> bool:
    try:
        read_table(path) if path.suffix == ".parquet" else read_arrow(path)
    except DamagedIndex:
        return False
    return True


@contextmanager
def _opened(path: Path) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            yield file
    except MemoryError:
        raise
    except (OSError, pa.ArrowException) as error:
        raise DamagedIndex(path) from error
