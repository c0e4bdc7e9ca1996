import numpy as np
import pytest

from discovery.index.engine import query
from lexicons.progress import LoggedProgress, reporting_to

ROWS = [{"key": np.arange(5)}, {"key": np.arange(3)}]
ENDLESS = "SELECT count(*) AS n FROM range(1000000000000000) WHERE hash(range) % 7 = 0"


class Watching(LoggedProgress):
    def __init__(self):
        self.steps = []

    def track(self, items, description, total=None):
        for item in items:
            self.steps.append(total)
            yield item


class Stopping(LoggedProgress):
    def track(self, items, description, total=None):
        raise KeyboardInterrupt


def test_a_query_counts_up_to_its_total(tmp_path):
    with reporting_to(watching := Watching()):
        answer = query("SELECT key FROM rows GROUP BY key HAVING count(*) > 1 ORDER BY key", ROWS, tmp_path, "")
    assert answer["key"].tolist() == [0, 1, 2]
    assert watching.steps == [100] * 100


def test_ctrl_c_ends_a_query(tmp_path):
    with reporting_to(Stopping()), pytest.raises(KeyboardInterrupt):
        query(ENDLESS, ROWS, tmp_path, "")
