"""What a job asks of its workers, and the default: this process."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeVar

Batch = TypeVar("Batch")
Result = TypeVar("Result")


class SharedFolder(Protocol):
    """Small enough to travel with every batch."""

    def path(self) -> Path:
        """Where the folder's files are, in the process that asks."""


class Workers(Protocol):
    @property
    def threads(self) -> int | None:
        """The cores that one batch may use. None is all of them."""

    def map(self, function: Callable[[Batch], Result], batches: Iterable[Batch]) -> Iterator[Result]:
        """Each batch's result, in order, taking batches only a little ahead. Both arguments must pickle."""

    def share(self, folder: Path) -> SharedFolder:
        """Make a folder on this machine readable by every worker, present or future."""


@dataclass(frozen=True)
class LocalFolder:
    folder: Path

    def path(self) -> Path:
        return self.folder


class InProcess:
    threads = None

    def map(self, function: Callable[[Batch], Result], batches: Iterable[Batch]) -> Iterator[Result]:
        return map(function, batches)

    def share(self, folder: Path) -> SharedFolder:
        return LocalFolder(folder)
