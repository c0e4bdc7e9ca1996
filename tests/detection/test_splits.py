import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from detection import cross_validation
from detection.splits import count_classes, post_numbers, validation_mask
from lexicons.errors import CodewordsError
from lexicons.types import LabelledUse, Use


def row(word, text, coded):
    start = text.lower().index(word)
    return LabelledUse(Use(word, text, start, start + len(word)), coded)


def separate(word, regular, coded):
    return [row(word, f"{word} in post {word}{n}", n >= regular) for n in range(regular + coded)]


def test_copies_and_planted_copies_are_one_post():
    rows = [
        row("bing", "the bing and the skype", True),
        row("skype", "The  BING and the skype", True),
        row("walnut", "the walnut and the skype", True),
        row("bing", "another bing", True),
    ]
    first, copy, planted, other = post_numbers(rows)
    assert first == copy == planted != other


@given(st.lists(st.tuples(st.integers(0, 25), st.sampled_from(["bing", "skype"]), st.booleans()), max_size=60))
def test_validation_shares_no_post_with_training(drawn):
    rows = [row(word, f"post {number} has bing and skype", coded) for number, word, coded in drawn]
    rows += separate("pepe", 10, 10)
    held_out = validation_mask(rows)
    validation, training = ([one for one, held in zip(rows, held_out, strict=True) if held == s] for s in (True, False))
    assert not {one.use.text for one in validation} & {one.use.text for one in training}
    assert {one.coded for one in validation} == {one.coded for one in training} == {False, True}


def test_each_word_and_class_gives_a_fifth():
    rows = separate("bing", 5, 20) + separate("skype", 50, 5)
    held = [one for one, held in zip(rows, validation_mask(rows), strict=True) if held]
    assert count_classes([one.use.term for one in held], [one.coded for one in held]) == {
        "bing": (1, 4),
        "skype": (10, 1),
    }


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (separate("bing", 0, 9), "add regular"),
        (separate("bing", 9, 0), "add coded"),
        (separate("bing", 9, 1), "Too few posts"),
        ([], "Too few posts"),
    ],
)
def test_rows_that_cannot_be_split_are_refused(rows, message):
    with pytest.raises(CodewordsError, match=message):
        validation_mask(rows)


@pytest.mark.parametrize("most_folds", [2, 30])
def test_a_left_out_word_and_its_posts_are_not_trained_on(monkeypatch, most_folds):
    monkeypatch.setattr(cross_validation, "MOST_FOLDS", most_folds)
    rows = [one for word in ("bing", "skype", "pepe") for one in separate(word, 6, 6)]
    rows += [row("bing", "bing and pepe", True), row("pepe", "bing and pepe", True)]
    words, texts = np.array([one.use.term for one in rows]), np.array([one.use.text for one in rows])
    folds = cross_validation.word_folds(rows)
    assert len(folds) == min(3, most_folds) and (sum(test.astype(int) for _, _, test in folds) == 1).all()
    for training, validation, test in folds:
        assert not set(words[test]) & set(words[training | validation])
        assert not set(texts[test]) & set(texts[training | validation])
