"""Looking after the index as a whole: what it holds, mending it and deleting it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

from codewords.corpus.stored import store
from codewords.corpus.stored.catalogue import all_contents
from codewords.storage.cache import arrays_folder
from lexicons import progress
from lexicons.errors import CodewordsError

T = TypeVar("T")


@dataclass(frozen=True)
class IndexedCorpus:
    files: tuple[str, ...]
    """Empty for posts that came from a pipe or a program."""
    posts: int
    last_used: datetime


@dataclass(frozen=True)
class IndexStatus:
    folder: Path
    size: int
    """In bytes, with the cached results."""
    corpora: tuple[IndexedCorpus, ...]
    """The one used last comes first."""


def index_status() -> IndexStatus:
    """What the index on disk holds."""
    corpora = [
        IndexedCorpus(tuple(one.paths), sum(shelf.size for shelf in one.shelves), datetime.fromtimestamp(used, UTC))
        for one, used in all_contents()
    ]
    corpora.sort(key=lambda corpus: corpus.last_used, reverse=True)
    return IndexStatus(store.root(), _size(), tuple(corpora))


def delete_index() -> int:
    """Delete the index, with its copies of posts, and the cached results. Returns the bytes freed."""
    size = _size()
    for folder in _folders():
        store.remove(folder)
    if left := [folder for folder in _folders() if folder.exists()]:
        raise CodewordsError(f"Some of {left[0]} could not be deleted. End any run that uses it, and try again.")
    return size


def mending(job: Callable[[], T]) -> T:
    """If `job` meets a damaged entry, all such are removed, and it runs once more."""
    from discovery.index.tables import ENDINGS, DamagedIndex, is_whole

    try:
        return job()
    except DamagedIndex as error:
        progress.note("Some of the index is damaged, and is made again.")
        entries = [path for path in store.root().glob("*") if path.suffix != ".partial"]
        for entry in progress.track(entries, "Checking the index"):
            tables = entry.glob("*") if entry.is_dir() else [entry] * (entry.suffix in ENDINGS)
            if entry in (error.path, error.path.parent) or not all(map(is_whole, tables)):
                store.remove(entry)
    return job()


def _folders() -> list[Path]:
    return [store.root(), arrays_folder()]


def _size() -> int:
    return sum(store.size_of(folder) for folder in _folders() if folder.is_dir())
