import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from discovery.context.corpus import Corpus
from discovery.context.slots import predict_from_others
from discovery.context.terms import find_terms
from discovery.context.tokens import is_wordlike, join, token_spans, tokenise, uniform
from lexicons.matching import Matcher
from lexicons.types import Post

TEXTS = st.lists(
    st.text(st.sampled_from("ab sS#&'-/.@:1🙂\n\u200d\ufe0fİß") | st.characters(), max_size=30), min_size=1
)


def counts(texts, authors=None):
    posts = [Post(text, author=author) for text, author in zip(texts, authors or [None] * len(texts), strict=True)]
    terms = find_terms(Corpus.without_copies(posts, tokenise(texts)))
    return dict(zip(terms.names, terms.counts.tolist(), strict=True))


def words(tokenised):
    return [tokenised.words[token] for token in tokenised.tokens]


@given(TEXTS)
def test_spans_slice_back_to_the_tokens(texts):
    sliced = [word for text in texts for word in [*(uniform(text[a:b]) for a, b in token_spans(text)), "\n"]]
    assert words(tokenise(texts)) == sliced


def test_no_invisible_character_becomes_a_term_that_the_matcher_would_refuse():
    marks = [char for char in map(chr, range(0x20000)) if unicodedata.category(char) in ("Cf", "Mn", "Mc", "Me", "Sk")]
    tokens = tokenise([*marks, *"\u115f\u3164\uffa0\ufe70\u037a", "walrus"]).words
    assert "walrus" in Matcher(filter(is_wordlike, tokens)).terms


@given(TEXTS, TEXTS)
def test_batches_join_to_the_same_tokens(first, second):
    joined, whole = join([tokenise(first), tokenise(second)]), tokenise(first + second)
    assert (joined.words, joined.tokens.tolist()) == (whole.words, whole.tokens.tolist())


@pytest.mark.parametrize(
    ("written", "term"),
    [
        (["Skypes", "skype", "SKYPE's"], "skype"),
        (["car salesmen", "car-salesman", "Car Salesman"], "car salesman"),
        (["👌", "👌🏽", "👌️"], "👌"),
        (["m&m", "M&M", "m&m"], "m&m"),
        (["14/88"] * 3, "14/88"),
        (["#OpGoogle", "#opgoogle", "#OPGOOGLE"], "#opgoogle"),
    ],
)
def test_the_forms_of_a_term_count_together(written, term):
    assert counts([f"word{at} {form} here" for at, form in enumerate(written)])[term] == 3


def test_a_pasted_passage_counts_once_whatever_is_added_to_it():
    pasted = [f"note{at} we all know the walrus runs the whole show end{at}" for at in range(30)]
    assert counts([*pasted, "a walrus swam", "my walrus sank"])["walrus"] == 3


def test_an_author_counts_once_unless_there_are_few_authors():
    texts = [f"word{at} walrus" for at in range(60)]
    assert counts(texts, ["loud"] * 30 + [f"quiet{at}" for at in range(30)])["walrus"] == 31
    assert counts(texts, ["channel"] * 60)["walrus"] == 60


def test_a_rows_own_target_has_no_say_in_its_prediction():
    chance = np.random.default_rng(0)
    inputs, targets = chance.normal(size=(20, 50)).astype(np.float32), chance.normal(size=(20, 3)).astype(np.float32)
    changed = targets.copy()
    changed[4] += 10
    before, after = (predict_from_others(inputs, one, np.ones(20, np.float32)) for one in (targets, changed))
    assert np.flatnonzero(np.abs(before - after).max(axis=1) < 1e-4).tolist() == [4]
