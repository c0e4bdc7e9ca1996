"""`detect` where hardly any post holds a term, so that the time goes on reading and matching."""

import json
import random
import re
import sys
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path

from wordfreq import top_n_list

from benchmarks.speed.corpora import Corpora
from benchmarks.speed.detect import detect_command, prepare_model
from benchmarks.speed.forum import Record, forum_posts, real_posts, write_posts
from benchmarks.speed.measuring import Cost, Figure, on_one_core, run_python
from lexicons.terms import written_forms

_POSTS, _FILES, _TERMS = 1_000_000, 4, 500
# Hardly any, but some, so that loading the model counts.
_POSTS_A_HIT = 20_000
# To start Dask takes about as long as to scan a million posts, so the workers are also given the files many times over.
_TIMES_OVER = 4
_BARE_LOOP = """
import json, sys
for name in sys.argv[1:]:
    for line in open(name, encoding="utf-8"):
        json.loads(line)
"""


def sparse(corpora: Corpora) -> Iterator[Figure]:
    files, words = _inputs(corpora)
    bare = min((run_python("-c", _BARE_LOOP, *files, folder=corpora.scratch) for _ in range(2)), key=_seconds)
    for name in ("time / a bare json.loads loop's", "the same without the terms that were found, and so no model"):
        ours = min((_detect(corpora, files, words) for _ in range(2)), key=_seconds)
        terms = words.read_text(encoding="utf-8").splitlines()
        used = [json.loads(line)["word"] for line in (corpora.scratch / "uses.jsonl").read_bytes().splitlines()]
        detail = (
            f"{ours.seconds:.1f} s against {bare.seconds:.1f} s; "
            f"in processor time {ours.processor_seconds:.1f} s against {bare.processor_seconds:.1f} s; "
            f"{_POSTS * corpora.scale:,.0f} posts, {len(terms)} terms, {len(used)} uses"
        )
        yield Figure(name, ours.seconds / bare.seconds, "≤", 1.5, detail)
        words = corpora.write_terms("absent.txt", (term for term in terms if term not in used))


def workers(corpora: Corpora) -> Iterator[Figure]:
    files, words = _inputs(corpora)
    seconds = []
    for times in (1, _TIMES_OVER):
        one, two = (_detect(corpora, files * times, words, "--workers", count).seconds for count in (1, 2))
        seconds.append((one, two))
        detail = f"{one:.1f} s against {two:.1f} s; {_POSTS * times * corpora.scale:,.0f} posts"
        yield Figure("speed with 2 workers / with 1", one / two, "≥", 1.7, detail)
    one, two = (long - short for short, long in zip(*seconds, strict=True))
    yield Figure("the same, start-up left out", one / two, "≥", 1.7, f"{one:.1f} s against {two:.1f} s for the rest")
    if sys.platform == "linux":
        # Dask gives a lone worker a thread for each core, so the model already runs on both.
        with on_one_core():
            one, two = _detect(corpora, files, words, "--workers", 1).seconds, seconds[0][1]
        yield Figure(
            "speed with 2 workers / with 1 on one core", one / two, "≥", 1.7, f"{one:.1f} s against {two:.1f} s"
        )


def rare_terms(real: list[Record], count: int) -> list[str]:
    """Real words that no real post holds, a fifth of them as phrases, and a few of the other kinds of term."""
    present = set(re.findall("[a-z]+", " ".join(post["text"] for post in real).lower()))
    words = [word for word in top_n_list("en", 100_000) if re.fullmatch("[a-z]{4,}", word) and word not in present]
    words = random.Random(0).sample(words, 2 * count)
    words = [word for word in words if present.isdisjoint(written_forms(word))]
    others = ["🪿", "73915", f"#{words.pop()}", f"{words.pop()}*", "[[[*]]]"]
    return (others + [f"{word} people" if place % 5 == 0 else word for place, word in enumerate(words)])[:count]


@cache
def _inputs(corpora: Corpora) -> tuple[list[Path], Path]:
    real = real_posts(corpora.data)
    terms = rare_terms(real, _TERMS)
    posts = (
        post if at % _POSTS_A_HIT else post | {"text": f"{post['text']} {terms[-1 - at // _POSTS_A_HIT]}"}
        for at, post in enumerate(forum_posts(real))
    )
    size = round(_POSTS * corpora.scale / _FILES)
    files = [write_posts(corpora.scratch / f"forum-{number}.jsonl", islice(posts, size)) for number in range(_FILES)]
    prepare_model(corpora)
    return files, corpora.write_terms("rare.txt", terms)


def _detect(corpora: Corpora, files: list[Path], words: Path, *more: object) -> Cost:
    return run_python(*detect_command(files[0], words), *files[1:], *more, folder=corpora.scratch)


def _seconds(cost: Cost) -> float:
    return cost.seconds
