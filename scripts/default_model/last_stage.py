"""From a model that tells hidden senses to one that also takes meanings."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from codewords.models.folder import StoredModel
from codewords.models.hub import load_checkpoint
from codewords.models.loading import load_encoder, open_sentences
from detection.encoders.base import Vectors
from detection.encoders.quantised import QuantisedTransformer
from detection.layers import layer_key
from detection.meanings import ALWAYS, MeaningLayer
from detection.naming import Namer
from detection.shortcut import Exit
from detection.tuning import Lesson
from scripts.default_model import curriculum, exits, finishing, meaning_layer
from scripts.default_model.last_lessons import everyday_uses, last_lessons
from scripts.default_model.meaning_layer import Read
from scripts.default_model.refining import Refiner
from scripts.default_model.senses import Sense
from scripts.default_model.sources import Sources
from scripts.default_model.stages import CONTRAST_TASK, MENTIONED_TASK, TARGETS, VEILED_TASK, Design

_RATES = 5e-4, 4e-4
# Against 48 tokens it saves a third of the time. Held-out words of forums gain 0.01 of AUC, and dog whistles lose 0.03.
WINDOW = 28
PASSAGE_WINDOW = 48
# Beyond these log-odds a passage seldom turns the verdict.
DOUBT = 1.0
# On held-out words these exits cost about 0.005 of AUC.
BARS, TOLD_BAR = {2: -3.0, 4: -2.7, 6: -2.4}, -2.0
# Enough for the few weights of a layer that has no `pointing`, which does not carry over from English.
_MULTILINGUAL_ROWS_A_KIND = 700
_DICTIONARY_MEANINGS = 3000


def english(start: StoredModel, design: Design, sources: Sources, kept: Path, device: str) -> StoredModel:
    (first, held_out), second = last_lessons(sources), last_lessons(sources, second=True)[0]
    taught = first + second
    held_out["plain"] = curriculum.plain_nouns(sources)
    described = load_checkpoint(design.sentences).describe(PASSAGE_WINDOW)
    sentences = open_sentences(described)
    if not kept.exists():
        vectors = sentences.lines(lines := _lines(taught))
        centred = vectors - vectors.mean(axis=0)
        centred /= np.linalg.norm(centred, axis=1, keepdims=True)
        tuner, passes = Refiner(start, dict(zip(lines, centred, strict=True)), device), []
        for lessons, rate in zip((first, second), _RATES, strict=True):
            if device == "cpu":
                tuner.read_lower_layers(lessons)
            tuner.teach(lessons, "Teaching meanings", rate)
            passes.append(tuner.learnt() | {"centre": vectors.mean(axis=0)})
        # Their mean judges held-out words better than either does.
        save_file({name: np.mean([one[name] for one in passes], axis=0) for name in passes[0]}, kept)
    learnt = load_file(kept)
    model = _with_adapters(start, learnt, taught)
    encoder = load_encoder(model, device="cpu", precision="int8")
    assert isinstance(encoder, QuantisedTransformer)

    seen = {kind: exits.views(encoder, [one.use for one in own], list(BARS)) for kind, own in held_out.items()}
    heads = learnt["heads"][: MENTIONED_TASK + 1]
    code, log_odds = finishing.general_layers(heads, held_out, {k: v for k, (v, _) in seen.items()}, start.code)
    read = {
        kind: Read(own, seen[kind][0], sentences.passages([one.use for one in own]), log_odds[kind])
        for kind, own in held_out.items()
        if kind != "stances"
    }
    pointing = np.vstack([learnt["pointing"], learnt["heads"][[VEILED_TASK, CONTRAST_TASK], :-1] * code.spread])
    model = replace(model, code=code)
    meanings = _meanings(model, design, read, taught, learnt["centre"], pointing)

    vectors, early = exits.views(encoder, everyday_uses(sources), list(BARS))
    slang, early_slang = seen["slang"]
    vectors = np.vstack([vectors, slang[::2]])
    return replace(
        model,
        meanings=meanings,
        stances=finishing.stance_namer(learnt["heads"][MENTIONED_TASK], held_out["stances"], seen["stances"][0]),
        exits=tuple(
            Exit(
                depth,
                exits.fit_guess(np.vstack([early[depth], early_slang[depth][::2]]), vectors, code, meanings),
                bar,
                TOLD_BAR,
            )
            for depth, bar in BARS.items()
        ),
    )


def multilingual(start: StoredModel, design: Design, sources: Sources) -> StoredModel:
    """Its adapters stay as they are. The rest is fitted on English: both its encoders read all languages alike."""
    (taught, held_out), chance, read = last_lessons(sources), random.Random(0), {}
    encoder = load_encoder(start, device="cpu", precision="int8")
    sentences = open_sentences(load_checkpoint(design.sentences).describe(PASSAGE_WINDOW))
    for kind in ("forums", "slang", "dictionary"):
        own = chance.sample(held_out[kind], min(len(held_out[kind]), _MULTILINGUAL_ROWS_A_KIND))
        vectors = encoder.encode(uses := [one.use for one in own])
        read[kind] = Read(own, vectors, sentences.passages(uses), start.code.log_odds(vectors))
    return replace(start, meanings=_meanings(start, design, read, taught))


def _with_adapters(start: StoredModel, learnt: Mapping[str, Vectors], taught: Sequence[Lesson]) -> StoredModel:
    adapters = {name: learnt[name].astype(np.float16).astype(np.float32) for name in start.adapters}
    head = learnt["heads"][-len(TARGETS) :]
    words = {layer_key(one.use.term) for one in taught if one.task != VEILED_TASK}.union(start.about["words"])
    return replace(
        start,
        encoder={**start.encoder, "window": WINDOW},
        adapters=adapters,
        targets=Namer(tuple(TARGETS.values()), head[:, :-1], head[:, -1]),
        about={**start.about, "words": sorted(words)},
    )


def _meanings(
    model: StoredModel,
    design: Design,
    read: Mapping[str, Read],
    taught: Sequence[Lesson],
    centre: Vectors | None = None,
    pointing: Vectors | None = None,
) -> MeaningLayer:
    described = load_checkpoint(design.sentences).describe(PASSAGE_WINDOW)
    sentences, lines = open_sentences(described), _lines([one for own in read.values() for one in own.lessons])
    vectors = sentences.lines([meaning_layer.as_typed(line) for line in lines])
    usual = vectors.mean(axis=0) if centre is None else centre
    dictionary = random.Random(0).sample(
        _lines([one for one in taught if one.task == VEILED_TASK]), _DICTIONARY_MEANINGS
    )
    centres = np.stack([usual, np.vstack([one.passages for one in read.values()]).mean(axis=0)])
    unfitted = np.zeros(0, dtype=np.float32)
    kinds = meaning_layer.kinds(sentences, usual, dictionary)
    layer = MeaningLayer(described, centres, kinds, unfitted, unfitted, ALWAYS if pointing is None else DOUBT, pointing)
    return finishing.weighed(layer, model.code, read, dict(zip(lines, vectors, strict=True)))


def _lines(lessons: Sequence[Lesson]) -> list[str]:
    return sorted({line for one in lessons if isinstance(one, Sense) for line in one.right + one.wrong})
