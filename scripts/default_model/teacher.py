"""A larger encoder learns from the labelled uses, and then labels others for the shipped one."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from scipy.special import expit

from detection.layers import layer_key
from detection.tuning import Lesson, Tuner
from lexicons.types import Use
from scripts.default_model import fitting, labelled, stages
from scripts.default_model.senses import Sense
from scripts.default_model.sources import Sources, crop, is_held_out

# A probe of it does best on the eighteenth layer.
DESIGN = replace(stages.ENGLISH, encoder="FacebookAI/roberta-large", depth=18, frozen_layers=14)
_TEXTS, _RATE = 14_000, 7e-4
# From each corpus so many uses, and no more than so many of one word.
_UNLABELLED, _USES_A_WORD = {"imageboard": 5500, "more": 1500, "hate": 700, "drugs": 800}, 14
_REACH = 60, 50
# The other words of a text are labelled in the same pass. Most are plain, and those count for less.
_WORDS_BESIDE, _BESIDE_WEIGHT = 4, 0.15


def trained(taught: Sequence[Lesson], device: str) -> Tuner:
    """On some of the texts whose word has both senses."""
    verdicts = [one for one in taught if not one.task]
    lessons = in_some_texts(verdicts, [one for one in verdicts if isinstance(one, Sense) and one.contrast], _TEXTS)
    teacher = stages.new_tuner(DESIGN, device)
    teacher.encoder.checkpoint = fitting.with_outliers(teacher, [one.use for one in lessons[:32]])
    stages.read_lower_layers(teacher, [one.use for one in lessons])
    teacher.teach(lessons, "Teaching the teacher", _RATE)
    return teacher


def unlabelled_uses(sources: Sources) -> list[Use]:
    """Of words that are known to have a coded sense."""
    chance, uses = random.Random(0), list[Use]()
    examples = labelled.examples(sources, later=True)
    seen = {one.use.text for one in examples}
    words = {layer_key(one.use.term) for one in examples if one.coded} & {
        layer_key(one.use.term) for one in examples if not one.coded
    }
    for corpus, count in _UNLABELLED.items():
        texts, taken = [text for text in sources.texts(corpus) if text not in seen], Counter[str]()
        for text in chance.sample(texts, len(texts)):
            own = [use for use in labelled.words_in(text[:600]) if use.term in words and _may_teach(sources, use)]
            if own and taken[(use := min(own, key=lambda use: taken[use.term])).term] < _USES_A_WORD:
                taken[use.term] += 1
                uses.append(crop(use, *_REACH))
            if taken.total() == count:
                break
    return uses


def labels(teacher: Tuner, uses: Sequence[Use], sources: Sources) -> list[Lesson]:
    """Each use is taught as coded and as regular, in the shares that the teacher gives those."""
    chance, beside = random.Random(0), list[Use]()
    for use in uses:
        others = [one for one in labelled.words_in(use.text) if one.start != use.start and _may_teach(sources, one)]
        beside += chance.sample(others, min(len(others), _WORDS_BESIDE))
    stages.read_lower_layers(teacher, uses)
    chances = expit(teacher.log_odds(every := [*uses, *beside])).tolist()
    return [
        Sense(use, coded, share, contrast=share)
        if at < len(uses)
        else Lesson(use, coded, share * (_BESIDE_WEIGHT + chances[at] / 2))
        for at, use in enumerate(every)
        for coded, share in ((True, chances[at]), (False, 1 - chances[at]))
    ]


def in_some_texts(lessons: Sequence[Lesson], among: Sequence[Lesson], count: int) -> list[Lesson]:
    """Time goes by texts, since the lessons of one share a pass."""
    kept = set(random.Random(0).sample(sorted({one.use.text for one in among}), count))
    return [one for one in lessons if one.use.text in kept]


def _may_teach(sources: Sources, use: Use) -> bool:
    return not is_held_out(use.term) and not sources.is_measured(use.term)
