"""Progress through a stream of posts, whose number is only an estimate until the end."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, Progress, TextColumn

from codewords.cli.console import err

# Often enough to follow a batch job's log, and too seldom to show in a short run.
_SECONDS_BETWEEN_LINES = 30


@contextmanager
def post_meter() -> Iterator[Callable[[int, int | None], None]]:
    """Yield a function that takes the posts done and in all. It drives a bar on a terminal, and lines in a log."""
    started = logged = time.monotonic()
    columns = (BarColumn(), TextColumn("{task.description}"))
    with Progress(*columns, console=err, transient=True, redirect_stdout=False, disable=not err.is_terminal) as bar:
        task = bar.add_task("Reading", total=None)

        def advance(done: int, total: int | None) -> None:
            nonlocal logged
            now = time.monotonic()
            line = describe_pace(done, total, now - started)
            bar.update(task, completed=done, total=total, description=line)
            if not err.is_terminal and now - logged >= _SECONDS_BETWEEN_LINES:
                err.print(line, soft_wrap=True)
                logged = now

        yield advance


def describe_pace(done: int, total: int | None, seconds: float) -> str:
    rate = done / seconds if seconds else 0
    line = f"{done:,} posts, {rate:,.0f} a second"
    if total is None or not rate:
        return line
    minutes, rest = divmod(round(max(0, total - done) / rate), 60)
    return f"{line}, about {minutes // 60}:{minutes % 60:02}:{rest:02} left"
