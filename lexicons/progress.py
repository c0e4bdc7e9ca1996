"""How long work reports on itself without printing."""

import logging
from collections.abc import Iterable, Iterator
from typing import Protocol, TypeVar

T = TypeVar("T")


class Progress(Protocol):
    def track(self, items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
        """Yield `items` unchanged, counting them."""

    def note(self, message: str) -> None: ...

    def warn(self, message: str) -> None: ...


class LoggedProgress:
    """The default outside the command line: no bars, and messages go to the `codewords` logger."""

    def track(self, items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
        return iter(items)

    def note(self, message: str) -> None:
        logging.getLogger("codewords").info(message)

    def warn(self, message: str) -> None:
        logging.getLogger("codewords").warning(message)


LOGGED: Progress = LoggedProgress()
