import pytest

from lexicons.terms import base_form, written_forms


@pytest.mark.parametrize(
    ("written", "base"),
    [("Skypes", "skype"), ("butterflies", "butterfly"), ("car salesmen", "car salesman"), ("bushes", "bush")],
)
def test_plurals_fold_to_a_base_that_gives_them_back(written, base):
    assert base_form(written) == base
    assert written.lower() in written_forms(base)


@pytest.mark.parametrize("word", ["isis", "news", "cannabis", "gas", "glass", "amen", "1488", "🙂"])
def test_a_word_that_only_looks_plural_stays(word):
    assert base_form(word) == word


def test_the_corpus_settles_a_word_that_english_lacks():
    assert base_form("zorblats") == "zorblats"
    assert base_form("zorblats", {"zorblat"}) == "zorblat"
