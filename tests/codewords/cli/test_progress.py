from itertools import count

from codewords.cli import pace
from codewords.cli.console import TerminalProgress


def test_long_work_writes_its_rate_and_time_left_to_a_log(monkeypatch, capsys):
    monkeypatch.setattr(pace.time, "monotonic", count(step=10).__next__)
    assert list(TerminalProgress().track(range(7), "Adapting")) == list(range(7))
    assert capsys.readouterr().err.splitlines() == [
        "Adapting: 3 done, 0.1 a second, about 0:00:40 left",
        "Adapting: 6 done, 0.1 a second, about 0:00:10 left",
    ]


def test_a_narrow_table_keeps_its_terms_whole():
    from codewords.cli.console import out, show_table

    with out.capture() as shown:
        show_table(["term", *["column"] * 12], [["car salesman", *["disguised"] * 12]])
    assert "car salesman" in shown.get()


def test_spare_columns_go_only_until_the_table_fits():
    from codewords.cli.console import out, show_table

    wide = "x" * (out.width // 2)
    with out.capture() as shown:
        show_table(["term", "first", "second", "third"], [["bing", wide, wide, 7]], spare=["second", "third"])
    assert shown.get().split()[:3] == ["term", "first", "third"]
    assert wide in shown.get()
