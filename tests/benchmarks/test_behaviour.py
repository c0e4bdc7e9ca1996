from types import SimpleNamespace

import pytest

from benchmarks.behaviour import LETTER_CASES, error_table, load_cases, run_cases
from lexicons.matching import Matcher


@pytest.mark.parametrize("recase", LETTER_CASES.values())
@pytest.mark.parametrize(("case_set", "size"), [("first", 96), ("fresh", 120)])
def test_each_case_marks_a_use_that_detect_would_find(recase, case_set, size):
    uses = [case.use for cases in load_cases(recase, case_set).values() for case in cases]
    assert len({use.text for use in uses}) == size
    assert [use for use in uses if use not in Matcher([use.term]).find(use.text)] == []


def test_errors_are_counted_by_group_and_letter_case():
    shouting = SimpleNamespace(judge=lambda uses: [SimpleNamespace(score=float(use.text.isupper())) for use in uses])
    table = error_table(run_cases(shouting, "first"))
    assert "| literal plural | regular | 0 of 16 (0%) | 16 of 16 (100%) |" in table
    assert "| coded singular | coded | 16 of 16 (100%) | 0 of 16 (0%) |" in table
