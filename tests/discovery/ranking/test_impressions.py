import numpy as np
import pytest

from discovery.ranking.impressions import Impression, same_target
from discovery.ranking.needs import Verdict


def verdict(score, target, *vector):
    return Verdict(score, {target: 1.0}, np.array(vector, np.int8))


def test_a_terms_coded_uses_outweigh_its_regular_ones():
    impression = Impression.of([verdict(0.9, "sailors", 100, 0), *[verdict(0.1, "farmers", 0, 100)] * 5])
    assert impression.labels["sailors"] > 10 * impression.labels["farmers"]
    assert impression.vector[0] > 0.99
    assert np.linalg.norm(impression.vector) == pytest.approx(1)


def test_a_term_with_no_coded_use_says_little_of_its_target():
    assert Impression.of([verdict(0.1, "sailors", 1)] * 3).labels["sailors"] < 0.1


def test_agreeing_on_a_rare_target_says_more_than_agreeing_on_the_usual_one():
    rare, usual = {"sailors": 0.9}, {"farmers": 0.9}
    terms, seeds = [rare, usual, usual, {}, *[usual] * 6], [rare, usual, rare, rare, *[usual] * 6]
    both_rare, both_usual, disagreeing, silent = same_target(terms, seeds)[:4]
    assert both_rare > 1 > both_usual > 0 > disagreeing
    assert silent == pytest.approx(0)
