"""This machine's other cores, for work that is done in NumPy, SciPy and Arrow, which let threads run at once."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each holds a segment's arrays, and more would wait for the Python in between.
_MOST_THREADS = 4


def thread_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_THREADS)


def in_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """As `map`, taking items only a little ahead."""
    items, threads = iter(items), thread_count()
    first = list(islice(items, 2))
    if threads == 1 or len(first) == 1:
        yield from map(function, chain(first, items))
        return
    flying: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in chain(first, items):
            flying.append(pool.submit(function, item))
            if len(flying) > threads:
                yield flying.popleft().result()
        while flying:
            yield flying.popleft().result()
