import pytest

from codewords.storage.files import whole_file, whole_folder
from lexicons.errors import CodewordsError


@pytest.mark.parametrize(
    ("fault", "raised"), [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "No space left"), CodewordsError)]
)
def test_a_failed_write_leaves_what_was_there_and_nothing_else(tmp_path, fault, raised):
    (tmp_path / "model").mkdir()
    earlier = tmp_path / "model" / "weights"
    earlier.write_text("earlier")
    with pytest.raises(raised), whole_file(earlier) as scratch:
        scratch.write_text("half")
        raise fault
    with pytest.raises(raised), whole_folder(tmp_path / "model") as scratch:
        (scratch / "weights").write_text("half")
        raise fault
    assert earlier.read_text() == "earlier"
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["model", "weights"]


def test_a_finished_folder_replaces_the_earlier_one_whole(tmp_path):
    for name in ("old", "new"):
        with whole_folder(tmp_path / "model") as scratch:
            (scratch / name).touch()
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["model", "new"]
