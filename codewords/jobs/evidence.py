"""The hand-over from discovery to detection: what the whole corpus says about each candidate."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from itertools import islice

from discovery.results import Candidate, Example
from lexicons.matching import Matcher
from lexicons.progress import LOGGED, Progress
from lexicons.terms import normalise
from lexicons.types import Post, Use

Judge = Callable[[Sequence[Use]], Sequence[float]]
"""Scores uses, from 0 (regular) to 1 (coded)."""

# Judging is the slow step. Twenty uses put `coded_share` within about 0.2 of the model's verdicts on them all.
SAMPLED_USES = 20
# Large enough for the encoder to batch by length, and small enough for the progress bar to move.
_USES_AT_ONCE = 256
_POSTS_AT_ONCE = 2000


@dataclass
class _Tally:
    sample_size: int
    posts: int = 0
    authors: set[str] = field(default_factory=set)
    first_seen: datetime | None = None
    days: Counter[date] = field(default_factory=Counter)
    _drawn: dict[bytes, tuple[Post, Use]] = field(default_factory=dict)

    def add(self, post: Post, uses: Sequence[Use]) -> None:
        self.posts += 1
        if post.author:
            self.authors.add(post.author)
        if post.time:
            self.first_seen = min(post.time, self.first_seen or post.time)
            self.days[post.time.date()] += 1
        for number, use in enumerate(uses):
            self._drawn.setdefault(lot(post.text, f"{use.term} {number}"), (post, use))
        if len(self._drawn) > 2 * self.sample_size:
            self._drawn = dict(sorted(self._drawn.items())[: self.sample_size])

    def sample(self) -> list[tuple[Post, Use]]:
        return [self._drawn[key] for key in sorted(self._drawn)[: self.sample_size]]


def lot(text: str, salt: str = "") -> bytes:
    """A random but repeatable ticket. The lowest tickets are a sample in which copies of a text count once."""
    return hashlib.blake2b(f"{salt}\n{normalise(text)}".encode(errors="replace"), digest_size=8).digest()


def add_evidence(
    candidates: Sequence[Candidate],
    posts: Sequence[Post],
    judge: Judge,
    *,
    threshold: float,
    exceptions: Mapping[str, Sequence[str]] | None = None,
    sample_size: int = SAMPLED_USES,
    progress: Progress = LOGGED,
) -> tuple[Candidate, ...]:
    """Fill in `posts`, `authors`, `first_seen`, `timeline`, `coded_share` and `examples`."""
    if not candidates:
        return ()
    tallies = {candidate.term: _Tally(sample_size) for candidate in candidates}
    matcher = Matcher(tallies, exceptions=exceptions)
    for place, found in find_uses(matcher, posts, "Counting candidates", progress):
        by_term: dict[str, list[Use]] = {}
        for use in found:
            by_term.setdefault(use.term, []).append(use)
        for term, uses in by_term.items():
            tallies[term].add(posts[place], uses)

    sampled = [drawn for tally in tallies.values() for drawn in tally.sample()]
    scores = judge_all([use for _, use in sampled], judge, "Judging candidates' uses", progress)
    examples: dict[str, list[Example]] = {term: [] for term in tallies}
    for (post, use), score in zip(sampled, scores, strict=True):
        examples[use.term].append(Example(post.id, use.text, use.start, use.end, score))

    def with_evidence(candidate: Candidate) -> Candidate:
        tally, judged = tallies[candidate.term], examples[candidate.term]
        return replace(
            candidate,
            posts=tally.posts,
            authors=len(tally.authors) or None,
            first_seen=tally.first_seen,
            timeline=tuple(sorted(tally.days.items())),
            coded_share=sum(example.score >= threshold for example in judged) / len(judged) if judged else None,
            examples=tuple(sorted(judged, key=lambda example: -example.score)),
        )

    return tuple(map(with_evidence, candidates))


def find_uses(
    matcher: Matcher, posts: Sequence[Post], description: str, progress: Progress
) -> Iterator[tuple[int, list[Use]]]:
    """The place and the uses of each post that has any, in order."""
    texts = (post.text for post in progress.track(posts, description))
    start = 0
    while batch := list(islice(texts, _POSTS_AT_ONCE)):
        for place, uses in sorted(matcher.find_all(batch).items()):
            yield start + place, uses
        start += len(batch)


def judge_all(uses: Sequence[Use], judge: Judge, description: str, progress: Progress) -> list[float]:
    batches = (uses[start : start + _USES_AT_ONCE] for start in range(0, len(uses), _USES_AT_ONCE))
    scores = (float(score) for batch in batches for score in judge(batch))
    return list(progress.track(scores, description, len(uses)))
