import json
import os
from dataclasses import replace

import numpy as np
import pytest

from codewords.models.folder import FORMAT, StoredModel, read_model, save_model
from codewords.models.loading import load_model
from detection.layers import CodeModel, Layer
from lexicons.errors import CodewordsError

CHANCE = np.random.default_rng(0)


def numbers(*shape):
    return CHANCE.normal(size=shape).astype(np.float32)


def layer(inputs, width, calibration):
    return Layer(
        numbers(width, inputs), numbers(width), numbers(width, width), numbers(width), numbers(2, width), calibration
    )


MODEL = StoredModel(
    CodeModel(numbers(6), numbers(6) ** 2 + 1, layer(6, 4, 0.7), {"m&m": layer(4, 3, 0.2), "🍉": layer(4, 3, 1.5)}),
    {"kind": "transformer", "name": "an/encoder", "sha256": "0" * 64, "window": 64},
    {"encoder.layer.5.output.dense.up": np.array([[0.5, -2]], np.float32)},
    {"words": ["m&m", "🍉"]},
)


@pytest.fixture
def folder(tmp_path):
    save_model(MODEL, tmp_path / "model")
    return tmp_path / "model"


def edit(folder, **changes):
    path = folder / "model.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def test_a_model_scores_the_same_after_a_round_trip(folder):
    stored, vectors, words = read_model(folder), numbers(30, 6), ["M&Ms", "🍉", "bing"] * 10
    assert np.array_equal(stored.code.scores(vectors, words), MODEL.code.scores(vectors, words))
    assert (stored.encoder, stored.about) == (MODEL.encoder, MODEL.about)
    assert stored.adapters["encoder.layer.5.output.dense.up"].tolist() == [[0.5, -2]]


def test_the_identity_follows_the_weights(folder):
    before = read_model(folder).identity
    save_model(MODEL, folder)
    assert read_model(folder).identity == before
    save_model(replace(MODEL, code=replace(MODEL.code, centre=numbers(6))), folder)
    assert read_model(folder).identity != before


@pytest.mark.parametrize(
    "damage",
    [
        lambda folder: (folder / "weights.safetensors").unlink(),
        lambda folder: os.truncate(folder / "weights.safetensors", 500),
        lambda folder: (path := folder / "weights.safetensors").write_bytes(path.read_bytes()[:-1] + b"?"),
        lambda folder: os.truncate(folder / "model.json", 50),
        lambda folder: (folder / "model.json").write_text("[]"),
        lambda folder: edit(folder, format="one"),
        lambda folder: edit(folder, encoder={}),
        lambda folder: edit(folder, encoder=MODEL.encoder | {"revision": "main"}),
        lambda folder: edit(folder, calibration=-1),
        lambda folder: edit(folder, exits=[{"depth": 2, "bar": -1}]),
        lambda folder: edit(folder, meanings={"encoder": MODEL.encoder, "doubt": 1}),
        lambda folder: edit(folder, specific=[{"word": word, "calibration": 1} for word in "abc"]),
    ],
)
def test_a_damaged_model_is_refused(folder, damage):
    damage(folder)
    with pytest.raises(CodewordsError, match="damaged"):
        read_model(folder)


def test_a_newer_model_is_refused(folder):
    edit(folder, format=FORMAT + 1)
    with pytest.raises(CodewordsError, match=rf"format {FORMAT + 1}.*Upgrade"):
        read_model(folder)


def test_a_folder_of_other_things_is_neither_read_nor_replaced(tmp_path):
    (tmp_path / "thesis.txt").write_text("years of work")
    with pytest.raises(CodewordsError, match="not a model folder"):
        read_model(tmp_path)
    with pytest.raises(CodewordsError, match="other things"):
        save_model(MODEL, tmp_path)
    assert (tmp_path / "thesis.txt").exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sha256": "0" * 64}, "other weights"),
        ({"views": ["the first token"]}, "other views"),
        ({"kind": "word2vec"}, "does not know"),
        ({"window": "wide"}, "damaged"),
    ],
)
def test_a_model_is_refused_on_any_encoder_but_its_own(tmp_path, change, message):
    shipped = read_model()
    save_model(replace(shipped, encoder=shipped.encoder | change), tmp_path / "model")
    with pytest.raises(CodewordsError, match=message):
        load_model(tmp_path / "model")
