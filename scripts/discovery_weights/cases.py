"""The questions that the weights are fitted to, with their right answers."""

import json
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from benchmarks.planting import plant
from codewords.corpus.context_index import load_index, stored_index
from codewords.corpus.corpus import Corpus, stored_posts
from codewords.reading import read_posts
from codewords.workers.pool import InProcess
from discovery.index.index import Index
from lexicons.types import Post

KEY = Path(__file__).with_name("key.toml")
_FILES = {
    "imageboard": "discovery/imageboard",
    "drugs": "discovery/drugs",
    "hate-posts": "training/hate-posts",
    "more-posts": "training/more-posts",
    "ordinary-posts": "training/ordinary-posts",
}
# Where to plant, in every how manieth post, for which nouns, whether as brand names, and in what share of their posts.
_PLANTINGS = (
    ("hate-posts", 2, "jew muslim immigrant refugee liberal mexican arab asian", True, 0.6),
    ("more-posts", 6, "muslim immigrant jew gay christian feminist refugee liberal", False, 0.4),
    ("drugs", 1, "lsd heroin cocaine dmt caffeine alcohol adderall ketamine", False, 0.5),
    ("hate-posts", 1, "jew muslim black mexican democrat christian lesbian african", False, 0.15),
    ("more-posts", 5, "black jew muslim mexican asian gay immigrant democrat", True, 0.2),
)
_SEEDS_A_PLANTING = 3


@dataclass(frozen=True)
class Case:
    seed: str
    target: str
    names: Sequence[str]
    disguised: Sequence[str]
    coinage: Sequence[str] = ()


@dataclass(frozen=True)
class Forum:
    name: str
    index: Index
    cases: list[Case]
    meanings: dict[str, Sequence[str]]
    """The plain names of what each of the key's terms stands for."""
    planted: bool


def forums(data: Path, work: Path) -> Iterator[Forum]:
    """`work` remembers the indexes and the planted words."""

    @cache
    def posts(name: str) -> list[Post]:
        return list(read_posts(data / f"{_FILES[name]}.jsonl.gz"))

    work.mkdir(parents=True, exist_ok=True)
    for name, targets in tomllib.loads(KEY.read_text(encoding="utf-8")).items():
        index, _ = _remembered(work / f"{name}.json")
        if index is None:
            index = _remember(work / f"{name}.json", posts(name), {})
        cases = []
        for target, entry in targets.items():
            seeds, names, disguised, coinage = (
                entry[field].split(", ") for field in ("seeds", "names", "disguised", "coinage")
            )
            cases += [Case(seed, target, names, disguised, coinage) for seed in seeds]
        meanings = {term: case.names for case in cases for term in (*case.disguised, *case.coinage)}
        yield Forum(name, index, cases, meanings, planted=False)

    for number, (name, step, nouns, brands, share) in enumerate(_PLANTINGS):
        index, words = _remembered(work / f"planted-{number}.json")
        if index is None:
            texts, ordinary = ([p.text for p in posts(one)[::n]] for one, n in ((name, step), ("ordinary-posts", 4)))
            planted = plant(texts, nouns.split(), ordinary, number, brands=brands, share=share)
            words = dict(sorted(planted.meanings.items(), key=lambda pair: -planted.coded_posts[pair[0]]))
            index = _remember(work / f"planted-{number}.json", [Post(text) for text in planted.texts], words)
        seeds = list(words)[:_SEEDS_A_PLANTING]
        cases = [Case(seed, f"planting {number}", [words[seed]], list(words)) for seed in seeds]
        yield Forum(f"planting {number}", index, cases, {word: [noun] for word, noun in words.items()}, planted=True)


def _remembered(note: Path) -> tuple[Index | None, dict[str, str]]:
    key, words = json.loads(note.read_bytes()) if note.exists() else ("", {})
    return stored_index(key), words


def _remember(note: Path, posts: Sequence[Post], words: dict[str, str]) -> Index:
    index = load_index(stored_posts(Corpus(posts)), [], InProcess())
    note.write_text(json.dumps([index.folder.name, words]), encoding="utf-8")
    return index
