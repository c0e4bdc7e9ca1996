"""Lessons in what a word means where it stands, from Wiktionary's senses. They teach domains that no label covers."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from detection.tuning import Lesson
from lexicons.types import Use
from lexicons.wordlists import function_words
from scripts.default_model.sources import Sources, as_typed, crop, read_rows
from scripts.default_model.stages import VEILED_TASK

_LABELS = re.compile(r"^(?:\([^)]*\)\s*)+")
_VEILED = re.compile(r"slang|euphemis|figurativ|idiom|informal|colloquial|derogatory|vulgar|offensive|humorous")
_UNUSED = re.compile(r"obsolete|archaic|dated|dialect|rare|historical")
_NO_MEANING = re.compile(r"(?:form|spelling|plural|participle|abbreviation|initialism|synonym|short) (?:of|for)|^Used ")
_ONE_WORD = re.compile(r"(?:(?:to|an?|the) )?([a-z]{3,})(?:[.,;]|$)")
_WORD = re.compile(r"[a-z]+(?:['’-][a-z]+)*")
_PARTS_OF_SPEECH = ("noun", "verb", "adjective")
_REACH = 60, 50
_RIVALS, _PLAIN_USES_A_WORD, _LONGEST_MEANING = 2, 2, 20
# Slang that shares a meaning abounds for some, such as "drunk".
_SWAPS_A_MEANING = 8


@dataclass(frozen=True, slots=True)
class Sense(Lesson):
    """A lesson that also knows what its use means."""

    right: tuple[str, ...] = ()
    """The use has one of these meanings."""
    wrong: tuple[str, ...] = ()
    """Other meanings of its word."""
    contrast: float = 0.0
    """Its weight where each word's two senses weigh the same, so that the word itself tells nothing."""


@dataclass(frozen=True)
class _Entry:
    meaning: str
    veiled: bool
    examples: list[str]


def dictionary_senses(sources: Sources) -> tuple[list[Sense], list[Sense]]:
    """Those of words that have a veiled sense, and those of other words."""
    words, chance = _entries(sources), random.Random(0)
    veiled = {word: own for word, own in words.items() if any(one.veiled for one in own)}
    others = {word: own for word, own in words.items() if word not in veiled and len(own) > 1}
    return [*_examples(veiled), *_in_posts(veiled, sources.texts("ordinary"), chance)], [*_examples(others)]


def _entries(sources: Sources) -> dict[str, list[_Entry]]:
    words: dict[str, list[_Entry]] = {}
    for row in read_rows(sources.folder / "lexicons/wiktionary.jsonl.gz"):
        word, meaning = row["word"].lower(), _LABELS.sub("", row["sense"])
        labels = row["sense"].removesuffix(meaning)
        is_usable = row["pos"] in _PARTS_OF_SPEECH and meaning and len(word) > 2 and word not in function_words()
        if is_usable and not _UNUSED.search(labels) and not _NO_MEANING.search(meaning):
            line = " ".join(meaning.split()[:_LONGEST_MEANING])
            words.setdefault(word, []).append(_Entry(line, bool(_VEILED.search(labels)), row["examples"]))
    useful = {word: own for word, own in words.items() if any(one.veiled or one.examples for one in own)}
    return {word: own for word, own in useful.items() if not sources.is_measured(word)}


def _examples(words: dict[str, list[_Entry]]) -> Iterator[Sense]:
    for word, own in words.items():
        shown = [one for one in own if one.examples]
        plain = [one for one in shown if not one.veiled]
        for entry in [one for one in shown if one.veiled] + plain[:_PLAIN_USES_A_WORD]:
            pattern = " ".join(rf"{re.escape(part.removesuffix('e'))}\w{{0,4}}" for part in word.split())
            for text in entry.examples[: 1 + entry.veiled]:
                if found := re.search(rf"\b{pattern}\b", text, re.IGNORECASE):
                    yield _lesson(Use(word, text, *found.span()), entry, own)


def _in_posts(words: dict[str, list[_Entry]], posts: Sequence[str], chance: random.Random) -> Iterator[Sense]:
    """Slang put in the place of its one-word meaning has that meaning. An everyday word left alone seldom has."""
    places: dict[str, list[str]] = {}
    for text in chance.sample(posts, len(posts)):
        for word in set(_WORD.findall(text.lower())):
            places.setdefault(word, []).append(text)

    def find(word: str, number: int) -> Use | None:
        texts = places.get(word, ())
        text = as_typed(texts[number % len(texts)]).lower() if len(texts) > 2 else ""
        found = re.search(rf"(?<![\w'’-]){re.escape(word)}(?![\w'’-])", text)
        return Use(word, text, *found.span()) if found else None

    swaps: dict[str, int] = {}
    for word, own in chance.sample(list(words.items()), len(words)):
        veiled = [one for one in own if one.veiled]
        for entry in veiled:
            plain = match[1] if (match := _ONE_WORD.match(entry.meaning.lower())) else word
            swaps[plain] = swaps.get(plain, 0) + 1
            if plain != word and swaps[plain] <= _SWAPS_A_MEANING and (use := find(plain, swaps[plain])):
                text = use.text[: use.start] + word + use.text[use.end :]
                yield _lesson(Use(word, text, use.start, use.start + len(word)), entry, own)
        if len(own) > len(veiled) and not own[0].veiled and (use := find(word, 0)):
            yield Sense(crop(use, *_REACH), False, 0.3, VEILED_TASK, wrong=(chance.choice(veiled).meaning,))


def _lesson(use: Use, entry: _Entry, own: Sequence[_Entry]) -> Sense:
    # Neighbouring senses of one kind often differ by a shade, so rivals are of the other kind where there are any.
    rivals = [one for one in own if one.veiled != entry.veiled] or [one for one in own if one.meaning != entry.meaning]
    wrong = tuple(one.meaning for one in rivals[:_RIVALS])
    return Sense(crop(use, *_REACH), entry.veiled, 0.3, VEILED_TASK, right=(entry.meaning,), wrong=wrong)
