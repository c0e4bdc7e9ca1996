import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexicons.nonwords import blank_nonwords, nonword_spans


@pytest.mark.parametrize(
    "nonword",
    [
        "https://example.org/trees?q=bing",
        "HTTP://EXAMPLE.ORG",
        "www.example.de",
        "example.com",
        "news.example.co.uk/trees",
        "example.be/trees",
        "trees+1@example.org",
        "@trees_fan",
        "@trees@example.social",
        "@trees.example.social",
        "r/trees",
        "/r/trees",
        "u/trees-fan",
    ],
)
def test_nonwords_are_blanked(nonword):
    assert blank_nonwords(f"see {nonword} now") == f"see {' ' * len(nonword)} now"


@pytest.mark.parametrize(
    "text", ["beer/trees", "and/or", "the end.Trees grow", "meet @ noon", "y@hoo", "#trees", "3.5/10", "it.comes back"]
)
def test_words_are_left(text):
    assert blank_nonwords(text) == text


def test_the_label_of_a_markdown_link_is_left():
    assert blank_nonwords("[trees](https://example.org) grow").split() == ["[trees](", "grow"]


@given(st.lists(st.sampled_from(["@", "r/", "a", ".", "com", " ", "http://", "é", "😀", "/"])).map("".join))
def test_only_the_spans_change(text):
    inside = {at for start, end in nonword_spans(text) for at in range(start, end)}
    assert blank_nonwords(text) == "".join(" " if at in inside else char for at, char in enumerate(text))
