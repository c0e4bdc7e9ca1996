"""The terminal: results on standard output, everything else on standard error, and users' text always as text."""

import re
from collections.abc import Iterable, Iterator, Sequence, Sized
from typing import TypeVar

from rich import box, progress
from rich.console import Console
from rich.table import Table
from rich.text import Text

from codewords.cli.pace import Pace

T = TypeVar("T")

# Control codes and direction overrides, either of which lets a post redraw the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
# Characters between two columns.
_GAP = 3

out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def in_place(text: str) -> str:
    """A terminal that reorders right-to-left text would move the next columns too. A mark of no width stops that."""
    return f"\u200e{text}\u200e" if _RIGHT_TO_LEFT.search(text) else text


def say(message: str) -> None:
    out.print(printable(message), soft_wrap=True)


def show_table(columns: Sequence[str], rows: Iterable[Sequence[object]], spare: Sequence[str] = ()) -> None:
    """The `spare` columns are left out, one by one, until the rest fit the terminal."""
    cells = [[Text(in_place(printable(_cell(value)))) for value in row] for row in rows]
    widths = [max([len(header), *(row[at].cell_len for row in cells)]) for at, header in enumerate(columns)]
    shown = list(range(len(columns)))
    for header in spare:
        if sum(widths[at] + _GAP for at in shown) - _GAP > out.width:
            shown = [at for at in shown if columns[at] != header]
    table = Table(*(columns[at] for at in shown), box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for column in table.columns:
        # On a narrow terminal the other columns give way: a cut term cannot be looked up.
        column.no_wrap = column.header in ("term", "word")
    for row in cells:
        table.add_row(*(row[at] for at in shown))
    out.print(table)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}"
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}"
    return "" if value is None else str(value)


class _Rate(progress.ProgressColumn):
    def render(self, task: progress.Task) -> Text:
        return Text(f"{task.speed:,.0f}/s" if task.speed else "")


class TerminalProgress:
    """Bars with a rate and the time left, on a terminal, and occasional lines in a log."""

    def __init__(self) -> None:
        self._bars = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            _Rate(),
            progress.TimeRemainingColumn(),
            console=err,
            transient=True,
            redirect_stdout=False,
        )

    def track(self, items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
        show = self._with_bar if err.is_terminal else self._with_lines
        return show(items, description, len(items) if total is None and isinstance(items, Sized) else total)

    def note(self, message: str) -> None:
        err.print(printable(message), soft_wrap=True)

    def warn(self, message: str) -> None:
        err.print(printable(f"Warning: {message}"), style="yellow", soft_wrap=True)

    def _with_lines(self, items: Iterable[T], description: str, total: int | None) -> Iterator[T]:
        pace = Pace("done", lambda line: self.note(f"{description}: {line}"))
        for done, item in enumerate(items, 1):
            yield item
            pace.log_if_due(done, total)

    def _with_bar(self, items: Iterable[T], description: str, total: int | None) -> Iterator[T]:
        task = self._bars.add_task(printable(description), total=total)
        self._bars.start()
        try:
            yield from self._bars.track(items, total=total, task_id=task)
        finally:
            self._bars.remove_task(task)
            if not self._bars.tasks:
                self._bars.stop()
