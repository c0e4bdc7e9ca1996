from lexicons.suggestions import not_found_message


def test_the_nearest_spelling_comes_first_with_its_posts():
    texts = ["Skype me, skype me", "skype", "the sky", "the sky", "the sky", "other"]
    assert not_found_message("skyp", texts) == (
        '"skyp" occurs in 0 of 6 posts. Did you mean "skype" (2 posts) or "sky" (3 posts)?'
    )


def test_phrases_are_suggested_for_phrases():
    assert not_found_message("cold fram", ["in the cold frame"]).endswith('Did you mean "cold frame" (1 post)?')


def test_nothing_near_means_no_suggestion():
    assert not_found_message("zucchini", ["leeks"]) == '"zucchini" occurs in 0 of 1 post.'
