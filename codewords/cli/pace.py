"""The rate and the time left of long work, as text."""

import time
from collections.abc import Callable

# Often enough to follow a batch job's log, and too seldom to show in a short run.
_SECONDS_BETWEEN_LINES = 30


class Pace:
    """`log` gets a line now and then, for where no bar can be drawn."""

    def __init__(self, unit: str, log: Callable[[str], None] | None) -> None:
        self._unit, self._log = unit, log
        self._started = self._logged = time.monotonic()

    def advance(self, done: int, total: int | None) -> str:
        return describe_pace(done, total, self.log_if_due(done, total), self._unit)

    def log_if_due(self, done: int, total: int | None) -> float:
        """Returns the seconds so far."""
        now = time.monotonic()
        if self._log and now - self._logged >= _SECONDS_BETWEEN_LINES:
            self._log(describe_pace(done, total, now - self._started, self._unit))
            self._logged = now
        return now - self._started


def describe_pace(done: int, total: int | None, seconds: float, unit: str = "posts") -> str:
    rate = done / seconds if seconds else 0
    line = f"{done:,} {unit}, {rate:,.{int(0 < rate < 10)}f} a second"
    if total is None or not rate:
        return line
    minutes, rest = divmod(round(max(0, total - done) / rate), 60)
    return f"{line}, about {minutes // 60}:{minutes % 60:02}:{rest:02} left"
