"""Posts in, detections out, in order and in flat memory.

Only uses not seen lately go to the judge, in batches that depend on nothing but the posts and terms: so a run can be
resumed with any number of workers.
"""

import hashlib
from collections import Counter, OrderedDict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from codewords.jobs.judge import USUAL, Judge, JudgeBatches
from codewords.jobs.senses import sense_meant
from codewords.reading.sifting import Hits, sifted
from codewords.results import ControlRate, Detection
from detection.model import THRESHOLD, Judgement
from lexicons.documented import Documented
from lexicons.errors import CodewordsError
from lexicons.languages import ENGLISH, Language
from lexicons.matching import Matcher, shared_matcher
from lexicons.matching.sieve import Sieve
from lexicons.types import Post, Term, Use

# Each row repeats its post, so a post of one emoji 10,000 times over would fill a report and hold up the model.
MOST_USES_OF_A_TERM = 200
# Where few uses are new, a batch also ends at this much text, or after so many posts, so that little waits in memory
# and rows keep coming. Those ends grow rarer, since each is a task that a worker must find time for between files.
_CHARACTERS_A_BATCH = 2_000_000
_FEWEST_POSTS_A_BATCH, _MOST_POSTS_A_BATCH = 20_000, 500_000
# Retweets and copy-paste mostly follow their original closely. This many take about 15 MB.
_REMEMBERED_USES = 50_000
_NOTHING = Documented([])


@dataclass(slots=True)
class _Slot:
    """Filled when its batch returns. Batches return in order, so a repeat never finds it empty, unless one failed."""

    judgement: Judgement | None = None


Sifted = Iterable[tuple[int, Hits[list[Use]]]]


@dataclass(frozen=True)
class TermFinder:
    """A matcher that is small enough to travel with each task, and is built once in each process."""

    terms: tuple[Term, ...]
    language: Language

    @property
    def matcher(self) -> Matcher:
        return shared_matcher(self.terms, self.language)

    @property
    def sieve(self) -> Sieve:
        return self.matcher.sieve

    def find_all(self, texts: Sequence[str]) -> dict[int, list[Use]]:
        return self.matcher.find_all(texts)


@dataclass
class _Batch:
    characters: int = 0
    hits: list[tuple[Post, list[tuple[Use, _Slot]]]] = field(default_factory=list)
    new: list[tuple[Use, _Slot]] = field(default_factory=list)


class Scan:
    """One pass over posts."""

    def __init__(
        self,
        terms: Sequence[Term],
        threshold: float = THRESHOLD,
        language: Language = ENGLISH,
        documented: Documented = _NOTHING,
        *,
        batch_size: int = USUAL.batch_size,
        remembered: int = _REMEMBERED_USES,
    ) -> None:
        self.terms, self.language = {term.name: term for term in terms}, language
        self.uses_left_out = 0
        self.model = ""
        self.control: ControlRate | None = None
        self.finder = TermFinder(tuple(term.bare for term in terms), language)
        # Built now, so that forked helpers have it, and a bad exception fails here and not on a worker.
        self.finder.find_all([])
        self._threshold, self._batch_size, self._most_remembered = threshold, batch_size, remembered
        self._senses = cache(lambda name: documented.senses_for(self.terms[name]))
        self._remembered: OrderedDict[bytes, _Slot] = OrderedDict()

    def run(self, posts: Iterable[Post], judge: JudgeBatches) -> Iterator[list[Detection]]:
        """The detections of each post that has any."""
        return self.run_sifted(sifted(posts, self.finder), judge)

    def run_sifted(
        self, found: Sifted, judge: JudgeBatches, advance: Callable[[int], None] | None = None, *, at_once: bool = False
    ) -> Iterator[list[Detection]]:
        """The same, of what the `finder` has found. `advance` hears the number of posts done, now and then.

        `at_once` judges each lot of hits before it asks for the next.
        """
        waiting: deque[_Batch] = deque()

        def new_uses() -> Iterator[list[Use]]:
            for batch in self._batches(found, advance, at_once):
                waiting.append(batch)
                yield [use for use, _ in batch.new]

        for judged in judge(new_uses()):
            batch = waiting.popleft()
            self._check_model(judged.model)
            for (_, slot), judgement in zip(batch.new, judged.judgements, strict=True):
                slot.judgement = judgement
            for post, uses in batch.hits:
                yield [self._detection(post, use, slot) for use, slot in uses]

    def forget(self) -> None:
        """After a failure, if the scan is to go on."""
        self._remembered.clear()

    def warm_up(self, judge: Judge) -> None:
        """Do now what a first post would wait for: load the model and the word lists, and fit the marks."""
        marked = [term for term in self.terms.values() if term.marks]
        judge.judgements([Use("word", "a word", 2, 6, "a meaning"), *(term.marks[0].use for term in marked)], marked)
        list(self.run([Post(f"{name}s") for name in list(self.terms)[-1:]], judge.on(terms=self.terms.values())))

    def warnings(self) -> list[str]:
        if not self.uses_left_out:
            return []
        return [
            f"{self.uses_left_out:,} uses are left out: only the first {MOST_USES_OF_A_TERM} uses of a term "
            "in one post are judged."
        ]

    def _batches(self, found: Sifted, advance: Callable[[int], None] | None, at_once: bool) -> Iterator[_Batch]:
        batch, last_post = _Batch(), _FEWEST_POSTS_A_BATCH
        for done, hits in found:
            for number, post, uses in [*hits, (done, None, [])]:
                is_full = len(batch.new) >= self._batch_size or batch.characters >= _CHARACTERS_A_BATCH
                if batch.hits and (is_full or number > last_post or (at_once and not post)):
                    yield batch
                    batch = _Batch()
                while number > last_post:
                    last_post += min(last_post, _MOST_POSTS_A_BATCH)
                if advance and not (post and batch.hits):
                    advance(number)
                if post:
                    batch.hits.append((post, self._slots(self._within_limit(uses), batch)))
                    batch.characters += len(post.text)
        yield batch

    def _within_limit(self, uses: list[Use]) -> list[Use]:
        if len(uses) <= MOST_USES_OF_A_TERM:
            return uses
        seen: Counter[str] = Counter()
        kept = []
        for use in uses:
            seen[use.term] += 1
            if seen[use.term] <= MOST_USES_OF_A_TERM:
                kept.append(use)
        self.uses_left_out += len(uses) - len(kept)
        return kept

    def _slots(self, uses: list[Use], batch: _Batch) -> list[tuple[Use, _Slot]]:
        text = hashlib.blake2b(uses[0].text.encode("utf-8", "surrogatepass"), digest_size=16).digest()
        slots = []
        for place, use in enumerate(uses):
            # The same text always has the same uses, so their order names them.
            key = text + place.to_bytes(4)
            if key in self._remembered:
                slot = self._remembered[key]
                self._remembered.move_to_end(key)
            else:
                slot = self._remembered[key] = _Slot()
                batch.new.append((use, slot))
                if len(self._remembered) > self._most_remembered:
                    self._remembered.popitem(last=False)
            slots.append((use, slot))
        return slots

    def _check_model(self, model: str) -> None:
        self.model = self.model or model
        if model and model != self.model:
            raise CodewordsError(
                "Parts of this run were judged by different models, so their scores do not compare. "
                "Give every worker the same model and kind of device, and start again from the beginning."
            )

    def _detection(self, post: Post, use: Use, slot: _Slot) -> Detection:
        judgement = slot.judgement
        assert judgement is not None
        score, senses = judgement.score, self._senses(use.term)
        sense = sense_meant(self.terms[use.term], senses, judgement, self._threshold, self.language)
        found = Detection(post, use.term, use.start, use.end, score, "regular", judgement.layer, judgement.explanation)
        if sense is None:
            return found
        return replace(
            found,
            verdict="coded",
            target=sense.target or judgement.target,
            meaning=sense.meaning,
            category=sense.category,
            plain=sense.plain,
            stance=judgement.stance,
        )


def scan_of(judge: Judge, terms: Sequence[Term]) -> Scan:
    options = judge.options
    return Scan(terms, options.threshold, judge.language, judge.documented, batch_size=options.batch_size)
