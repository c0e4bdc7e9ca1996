"""The engine that counts what would not fit in memory."""

import errno
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow.parquet as pq

from discovery.index.tables import PARQUET_FORM, Columns, as_table
from lexicons import progress

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# Past its memory, DuckDB spills to disk. It is given so many megabytes for each segment, within these bounds.
_MEGABYTES, _FEWEST_MEGABYTES, _MOST_MEGABYTES = 5, 500, 2000
# Each thread needs a share of that memory.
_THREADS = 2
_SECONDS_BETWEEN_LOOKS = 0.2


def query(sql: str, rows: Iterable[Mapping[str, Any]], scratch: Path, description: str) -> Columns:
    """Run `sql` on the table `rows`, which comes in parts and is never in memory as a whole."""
    import duckdb

    scratch.mkdir(exist_ok=True)
    parts = []
    for number, part in enumerate(rows):
        parts.append(scratch / f"{number}.parquet")
        pq.write_table(as_table(part), parts[-1], **PARQUET_FORM | {"compression": "none", "row_group_size": 2**17})
    megabytes = min(max(_MEGABYTES * len(parts), _FEWEST_MEGABYTES), _MOST_MEGABYTES)
    limits: dict[str, Any] = {"memory_limit": f"{megabytes}MB", "threads": _THREADS, "preserve_insertion_order": False}
    try:
        with duckdb.connect(config={**limits, "temp_directory": str(scratch / "spilled")}) as engine:
            engine.execute("SET enable_progress_bar = true; SET enable_progress_bar_print = false")
            engine.read_parquet([str(path) for path in parts]).create_view("rows")
            answer = _watched(engine, sql, description)
    except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
        # It runs out of memory only when it has no room to spill.
        raise OSError(errno.ENOSPC, str(error).partition("\n")[0]) from error
    except RuntimeError as error:
        # This is how it reports Ctrl-C.
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt from error
        raise
    for path in parts:
        path.unlink()
    return answer


def _watched(engine: "DuckDBPyConnection", sql: str, description: str) -> Columns:
    """The query runs in another thread, so that this one can show how far it is."""
    with ThreadPoolExecutor(1) as thread:
        answer = thread.submit(lambda: engine.sql(sql).fetchnumpy())
        try:
            for _ in progress.track(_per_cents(engine, answer), f"{description}, in per cent", 100):
                pass
        finally:
            # A query that has not begun would not hear of it.
            while not answer.done():
                engine.interrupt()
                wait([answer], _SECONDS_BETWEEN_LOOKS)
    return {name: np.asarray(values) for name, values in answer.result().items()}


def _per_cents(engine: "DuckDBPyConnection", answer: Future[Any]) -> Iterator[int]:
    shown = 0
    while wait([answer], _SECONDS_BETWEEN_LOOKS).not_done:
        reached = max(shown, min(int(engine.query_progress()), 99))
        yield from range(shown, reached)
        shown = reached
    yield from range(shown, 100)
