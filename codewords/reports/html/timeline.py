"""One time axis for all the terms of a report, so that their charts can be compared."""

from bisect import bisect_right
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date, timedelta

# More bars than this are too thin to read in half a laptop screen.
_MOST_BARS = 100


@dataclass(frozen=True)
class TimeAxis:
    unit: str
    starts: tuple[date, ...]

    @classmethod
    def covering(cls, days: Collection[date]) -> "TimeAxis":
        if not days:
            return cls("day", ())
        first, last = min(days), max(days)
        for unit, length in (("day", 1), ("week", 7)):
            bars = (last - first).days // length + 1
            if bars <= _MOST_BARS:
                return cls(unit, tuple(first + timedelta(length * bar) for bar in range(bars)))
        months = range(first.year * 12 + first.month - 1, last.year * 12 + last.month)
        if len(months) <= _MOST_BARS:
            return cls("month", tuple(date(month // 12, month % 12 + 1, 1) for month in months))
        step = (last.year - first.year) // _MOST_BARS + 1
        years = range(first.year, last.year + 1, step)
        return cls("year" if step == 1 else f"{step} years", tuple(date(year, 1, 1) for year in years))

    def totals(self, counts: Iterable[tuple[date, int]]) -> list[int]:
        totals = [0] * len(self.starts)
        for day, count in counts:
            totals[bisect_right(self.starts, day) - 1] += int(count)
        return totals

    def data(self) -> dict[str, object]:
        length = {"day": 10, "week": 10, "month": 7}.get(self.unit, 4)
        return {"unit": self.unit, "labels": [start.isoformat()[:length] for start in self.starts]}
