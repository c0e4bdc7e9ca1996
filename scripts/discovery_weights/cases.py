"""The questions that the weights are fitted to, with their right answers."""

import gzip
import json
import random
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from benchmarks.planting import plant
from codewords.corpus.context_index import load_index, stored_index
from codewords.corpus.corpus import Corpus, stored_posts
from codewords.reading import read_posts
from codewords.workers.pool import InProcess
from discovery.index.build import VERSION
from discovery.index.index import Index
from lexicons.documented import documented_in
from lexicons.languages import ENGLISH
from lexicons.types import Post

KEY = Path(__file__).with_name("key.toml")
_FILES = {
    "imageboard": "discovery/imageboard",
    "drugs": "discovery/drugs",
    "hate-posts": "training/hate-posts",
    "more-posts": "training/more-posts",
    "ordinary-posts": "training/ordinary-posts",
}
# General platforms, where code words are rare: so many posts of a forum, without their threads, among ordinary ones.
_THINNED = {"imageboard": 13_000, "hate-posts": 7_000, "drugs": 3_000}
_ORDINARY_POSTS, _LONGEST_ORDINARY = 14_000, 200
# Where to plant, in every how manieth post, for which nouns, whether as brand names, and in what share of their posts.
_PLANTINGS = (
    ("hate-posts", 2, "jew muslim immigrant refugee liberal mexican arab asian", True, 0.6),
    ("more-posts", 8, "muslim immigrant jew gay christian feminist refugee liberal", False, 0.4),
    ("hate-posts", 2, "jew muslim black mexican democrat christian lesbian african", False, 0.15),
    ("more-posts", 7, "black jew muslim mexican asian gay immigrant democrat", True, 0.2),
)
_SEEDS_A_FORUM, _SEEDS_A_PLANTING, _FEWEST_SEED_USES = 8, 3, 4

_Made = tuple[list[Post], dict[str, str]]
"""Posts, and the noun that each planted word stands for."""


@dataclass(frozen=True)
class Case:
    seed: str
    target: str
    names: Sequence[str]
    disguised: Sequence[str]
    coinage: Sequence[str] = ()
    documented: Sequence[str] = ()


@dataclass(frozen=True)
class Forum:
    name: str
    sort: str
    """Dense, sparse or planted."""
    index: Index
    cases: list[Case]


def forums(data: Path, work: Path) -> Iterator[Forum]:
    """`work` remembers the indexes and the planted words."""

    @cache
    def texts(name: str) -> list[str]:
        with gzip.open(data / f"{_FILES[name]}.jsonl.gz") as lines:
            return [json.loads(line)["text"] for line in lines]

    def whole(name: str) -> _Made:
        return list(read_posts(data / f"{_FILES[name]}.jsonl.gz")), {}

    def thinned(name: str) -> _Made:
        short, chance = [text for text in texts("ordinary-posts") if len(text) < _LONGEST_ORDINARY], random.Random(name)
        return list(map(Post, chance.sample(texts(name), _THINNED[name]) + chance.sample(short, _ORDINARY_POSTS))), {}

    def planted(number: int) -> _Made:
        name, step, nouns, brands, share = _PLANTINGS[number]
        own, ordinary = texts(name)[number % 2 :: step], texts("ordinary-posts")[::4]
        made = plant(own, nouns.split(), ordinary, number, brands=brands, share=share)
        words = sorted(made.meanings.items(), key=lambda pair: -made.coded_posts[pair[0]])
        return list(map(Post, made.texts)), dict(words)

    work.mkdir(parents=True, exist_ok=True)
    for name, targets in tomllib.loads(KEY.read_text(encoding="utf-8")).items():
        for sort, make in (("dense", whole), ("sparse", thinned)):
            index, _ = _remembered(work / f"{sort}-{name}", partial(make, name))
            yield Forum(f"{sort} {name}", sort, index, list(_cases(index, targets)))
    for number in range(len(_PLANTINGS)):
        name = f"planting {number}"
        index, words = _remembered(work / name, partial(planted, number))
        seeds = list(words)[:_SEEDS_A_PLANTING]
        yield Forum(name, "planted", index, [Case(seed, name, [words[seed]], list(words)) for seed in seeds])


def _cases(index: Index, targets: Mapping[str, Any]) -> Iterator[Case]:
    for target, entry in targets.items():
        seeds, names, disguised, coinage = (
            entry[one].split(", ") for one in ("seeds", "names", "disguised", "coinage")
        )
        documented = [
            term.name
            for term, sense in documented_in(ENGLISH).entries
            if sense.target == entry.get("documented") and sense.meant != "seldom"
        ]
        for seed in used_in(index, seeds)[: max(1, _SEEDS_A_FORUM // len(targets))]:
            yield Case(seed, target, names, disguised, coinage, documented)


def used_in(index: Index, words: Sequence[str]) -> list[str]:
    """Those with enough uses to be a seed."""
    terms = ((word, index.ids.get(index.spell(word))) for word in words)
    return [word for word, term in terms if term and index.facts.spread[term] >= _FEWEST_SEED_USES]


def _remembered(name: Path, make: Callable[[], _Made]) -> tuple[Index, dict[str, str]]:
    note = name.with_suffix(f".{VERSION}.json")
    key, words = json.loads(note.read_bytes()) if note.exists() else ("", {})
    if (index := stored_index(key)) is None:
        posts, words = make()
        index = load_index(stored_posts(Corpus(posts)), [], InProcess())
        note.write_text(json.dumps([index.folder.name, words]), encoding="utf-8")
    return index, words
