"""Lessons from real uses: the labels kept beside this file, and the data folder's `real-uses`."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from detection.layers import layer_key
from detection.tuning import Lesson
from lexicons.types import Use
from lexicons.wordlists import function_words
from scripts.default_model.sources import Row, Sources, crop, is_held_out, read_rows
from scripts.default_model.stages import TARGETS

LABELS = Path(__file__).parent / "labels"
_WORD = re.compile(r"(?<![\w'’/.-])[A-Za-z]{3,}(?![\w'’/-])")
# Characters before and after a use: about 32 tokens in all.
_REACH = 75, 55
# Plain words are many and mostly easy.
_PLAIN_WEIGHT = 0.15
_PLAIN_WORDS_A_PASSAGE, _PLAIN_WORDS_BESIDE_A_USE = 6, 2
# A word counts as plain anywhere once this many passages have left it unmarked, and none has marked it.
_UNMARKED_USES_OF_A_PLAIN_WORD = 3
# A word with one sense teaches little after the first few uses.
_USES_OF_A_LONE_SENSE = 6
_MOST_WEIGHT = 2.0
_KEPT_PLAIN_PASSAGES = 0.25

Side = Literal["training", "held out", "between"]


@dataclass(frozen=True)
class Example:
    """A labelled use in its whole post. One that is `held out` shares neither word nor thread with `training`."""

    use: Use
    coded: bool
    corpus: str
    side: Side
    target: str = ""


def examples(sources: Sources, *, later: bool = False) -> list[Example]:
    """Uses that were drawn by their word. An open slur and a word that is only mentioned hide nothing.

    `later` adds those of more words and kinds of forum, which only the last stage learns from.
    """
    earlier = read_rows(sources.folder / "training/real-uses.jsonl.gz")
    rows = [row | {"label": "coded" if row["label"] else "regular"} for row in earlier]
    rows += read_rows(LABELS / "uses.jsonl.gz") + (read_rows(LABELS / "more-uses.jsonl.gz") if later else [])
    by_place = {(row["corpus"], row["id"], row["start"]): row for row in rows}
    return [
        _example(sources, row, row["word"])
        for row in by_place.values()
        if row["label"] != "unclear" and row["id"] in sources.posts(row["corpus"])
        if not sources.is_reserved(row["word"])
    ]


def slang_examples(sources: Sources) -> list[Example]:
    """Uses of slang from any domain. Here `coded` says that a use has its word's meaning in `slang.tsv`."""
    rows = read_rows(LABELS / "slang-uses.jsonl.gz")
    return [_example(sources, row, row["word"]) for row in rows if row["label"] != "unclear"]


def lessons(sources: Sources, seed: int = 0, reach: tuple[int, int] = _REACH) -> list[Lesson]:
    """`seed` draws the plain words, and the uses of words that have too many."""
    every, passages = examples(sources), read_rows(LABELS / "passages.jsonl.gz")
    chance, plain = random.Random(seed), _plain_words(sources, passages, every)
    passages = [one for one in passages if _has_coded(one) or chance.random() < _KEPT_PLAIN_PASSAGES]
    taught = [one for passage in passages for one in _passage_lessons(sources, passage, chance)]
    for lesson in _balanced([one for one in every if one.side == "training"], chance, reach):
        taught += [lesson, *_beside(lesson, plain, chance)]
    return _allowed(sources, taught)


def with_plain_words(sources: Sources, others: Sequence[Lesson], *, later: bool = False) -> list[Lesson]:
    """Add plain words of the same texts as regular, or a text's mood alone would predict its label."""
    passages = read_rows(LABELS / "passages.jsonl.gz")
    chance, plain = random.Random(0), _plain_words(sources, passages, examples(sources, later=later))
    return [*others, *_allowed(sources, [one for lesson in others for one in _beside(lesson, plain, chance)])]


def _beside(lesson: Lesson, plain: set[str], chance: random.Random) -> list[Lesson]:
    beside = [use for use in _words(lesson.use.text) if use.term in plain and not _overlap(use, lesson.use)]
    beside = chance.sample(beside, min(len(beside), _PLAIN_WORDS_BESIDE_A_USE))
    return [Lesson(use, False, _PLAIN_WEIGHT) for use in beside]


def _allowed(sources: Sources, taught: Sequence[Lesson]) -> list[Lesson]:
    return [one for one in taught if not is_held_out(one.use.term) and not sources.is_reserved(one.use.term)]


def table(name: str) -> list[tuple[str, str]]:
    lines = (LABELS / name).read_text(encoding="utf-8").splitlines()[1:]
    return [(word, text) for line in lines for word, text in [line.split("\t")]]


def target_number(target: str) -> int:
    return list(TARGETS).index(target) if target else -1


def _example(sources: Sources, row: Row, word: str) -> Example:
    use = Use(word, sources.posts(row["corpus"])[row["id"]]["text"], row["start"], row["end"])
    held_out = is_held_out(word) + sources.is_held_out_post(row["corpus"], row["id"])
    sides: tuple[Side, ...] = ("training", "between", "held out")
    return Example(use, row["label"] == "coded", row["corpus"], sides[held_out], row.get("target", ""))


def _balanced(chosen: Sequence[Example], chance: random.Random, reach: tuple[int, int]) -> Iterator[Lesson]:
    """Weighted so that a word's two senses count more alike. Else the word alone would predict its label."""
    senses: dict[tuple[str, str, bool], list[Example]] = {}
    for one in chosen:
        senses.setdefault((one.corpus, one.use.term, one.coded), []).append(one)
    for (corpus, word, coded), alike in senses.items():
        others = len(senses.get((corpus, word, not coded), ()))
        kept = chance.sample(alike, min(len(alike), _USES_OF_A_LONE_SENSE + 3 * others))
        weight = min(((len(kept) + others) / (2 * len(kept))) ** 0.7, _MOST_WEIGHT)
        for one in kept:
            yield Lesson(crop(one.use, *reach), coded, weight, target=target_number(one.target))


def _passage_lessons(sources: Sources, passage: Row, chance: random.Random) -> Iterator[Lesson]:
    """In a passage every coded word is marked, so the others are regular."""
    text, marks = _read_passage(sources, passage)
    for use, mark in marks:
        if mark["label"] != "unclear":
            yield Lesson(use, mark["label"] == "coded", 0.5, target=target_number(mark.get("target", "")))
    unmarked = [use for use in _words(text) if not any(_overlap(use, marked) for marked, _ in marks)]
    for use in chance.sample(unmarked, min(len(unmarked), _PLAIN_WORDS_A_PASSAGE)):
        yield Lesson(use, False, _PLAIN_WEIGHT)


def _has_coded(passage: Row) -> bool:
    return any(mark["label"] == "coded" for mark in passage["marks"])


def _read_passage(sources: Sources, passage: Row) -> tuple[str, list[tuple[Use, Row]]]:
    offset = passage["start"]
    text = sources.posts(passage["corpus"])[passage["id"]]["text"][offset : passage["end"]]
    uses = [Use("", text, mark["start"] - offset, mark["end"] - offset) for mark in passage["marks"]]
    return text, [
        (replace(use, term=layer_key(use.form)), mark) for use, mark in zip(uses, passage["marks"], strict=True)
    ]


def _plain_words(sources: Sources, passages: Sequence[Row], labelled: Sequence[Example]) -> set[str]:
    read = [_read_passage(sources, passage) for passage in passages]
    marked = [use for _, marks in read for use, _ in marks] + [one.use for one in labelled if one.coded]
    doubtful = {layer_key(word) for use in marked for word in use.form.split()}
    counts = Counter(use.term for text, _ in read for use in _words(text))
    return {word for word, count in counts.items() if count >= _UNMARKED_USES_OF_A_PLAIN_WORD} - doubtful


def _words(text: str) -> list[Use]:
    found = (word for word in _WORD.finditer(text) if word[0].lower() not in function_words())
    return [Use(layer_key(word[0]), text, *word.span()) for word in found]


def _overlap(one: Use, other: Use) -> bool:
    return one.start < other.end and other.start < one.end
