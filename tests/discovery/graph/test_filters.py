import pytest

from discovery.graph.filters import Token, filter_words


def tagged(text):
    """`word/n` is a noun, and `word/e` a noun inside a named entity."""
    parts = (word.partition("/") for word in text.split())
    return [Token(word, mark in ("n", "e"), mark == "e") for word, _, mark in parts]


def vocabulary(*posts, excluded=None):
    return filter_words([tagged(post) for post in posts], excluded or {})


@pytest.mark.parametrize(
    ("word", "reason"),
    [
        ("shout", "noun in only 0 of 1"),
        ("the", "function word"),
        ("42", "number"),
        ("idiot", "negative"),
        ("people", "generic"),
        ("springfield", "name in 1 of 1"),
        ("kettle", "it is a seed"),
    ],
)
def test_each_filter_gives_its_reason(word, reason):
    post = "the 42/n idiots/n shout people/n Springfield/e Kettles/n spoons/n"
    words = vocabulary(post, excluded={"KETTLES": "it is a seed"})
    assert reason in words.dropped[word]
    assert words.posts == (frozenset({"spoon"}),)


def test_an_entity_that_people_count_is_no_name():
    words = vocabulary("the Googles/e", "Google/e", "a Yahoo/e said", "a Nokia/e phone/n", "Nokia/e")
    assert set(words.uses) == {"google", "yahoo", "phone"}


def test_a_noun_keeps_its_mistagged_uses():
    words = vocabulary("skittles/n spoon/n", "skittles fork/n", "Skittle/n")
    assert words.uses["skittle"] == 3
    assert words.posts[1] == {"skittle", "fork"}


def test_plurals_fold_but_lookalikes_do_not():
    words = vocabulary("Skypes/n skype/n zorblats/n zorblat/n isis/n butterflies/n")
    assert words.uses == {"skype": 2, "zorblat": 2, "isis": 1, "butterfly": 1}


def test_excluding_an_unknown_word_excludes_its_plural():
    assert vocabulary("zorblats/n", excluded={"#Zorblat": "told to"}).dropped == {"zorblat": "told to"}
