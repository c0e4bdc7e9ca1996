import numpy as np
import pytest

from codewords.models.embeddings import embed
from lexicons.types import Use

USES = [Use("bing", "bing" + "!" * n, 0, 4) for n in range(150)]


class Lengths:
    dimension = 1

    def __init__(self, window=64, stop_after=None):
        self.description, self.stop_after, self.encoded = {"window": window}, stop_after, 0

    def encode(self, uses):
        if self.stop_after and self.encoded >= self.stop_after:
            raise KeyboardInterrupt
        self.encoded += len(uses)
        return np.array([[len(use.text)] for use in uses], np.float32)


@pytest.fixture(autouse=True)
def _empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CODEWORDS_CACHE", str(tmp_path))


def encoded(uses, adapters=None, **options):
    encoder = Lengths(**options)
    assert embed(uses, encoder, adapters or {})[:, 0].tolist() == [len(use.text) for use in uses]
    return encoder.encoded


def test_only_new_uses_are_encoded_whatever_their_order():
    assert [encoded(USES[:100] * 2), encoded(USES[:49:-1]), encoded(USES)] == [100, 50, 0]


def test_other_settings_or_adapters_do_not_share_vectors():
    runs = [{}, {"window": 32}, {"adapters": {"up": np.zeros(2)}}, {"adapters": {"up": np.ones(2)}}]
    assert [encoded(USES, **options) for options in runs] == [150] * 4


def test_an_interrupted_run_keeps_what_it_encoded():
    stopped = Lengths(stop_after=1)
    with pytest.raises(KeyboardInterrupt):
        embed(USES, stopped, {})
    assert 0 < encoded(USES) == 150 - stopped.encoded < 150
