import pytest

from lexicons.wordlists import Entry, dictionary, function_words, generic_words, negative_words


@pytest.mark.parametrize(
    ("words", "inside"),
    [(negative_words, {"terrorism", "idiot"}), (generic_words, {"people", "man", "day"}), (function_words, {"the"})],
)
def test_a_list_holds_its_kind_of_word_and_no_everyday_object(words, inside):
    assert inside <= words()
    assert not {"butterfly", "kettle"} & words()
    assert all(word and word == word.strip().lower() and not word.startswith(";") for word in words())


def test_the_dictionary_describes_words_names_and_phrases():
    assert dictionary()["butterfly"] == Entry("nv", "animal", is_name=False)
    assert dictionary()["ice cream"].noun_class == "food"
    assert dictionary()["run"].pos == "vn"
    assert dictionary()["london"].is_name
    assert dictionary()["quickly"] == Entry("r", None, is_name=False)
