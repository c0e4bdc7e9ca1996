import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from discovery.index.arrays import best


@given(st.lists(st.sampled_from([0.0, 1.0, 2.0, 3.5, np.nan, np.inf, -np.inf]), min_size=12), st.integers(0, 6))
def test_the_best_are_the_first_of_a_stable_sort(values, count):
    values = np.array(values, np.float32)
    assert best(values, count).tolist() == np.argsort(-values, kind="stable")[:count].tolist()
