"""Where terms are used in a corpus. Beside each segment is kept its concordance, and what was once found in it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from functools import partial
from itertools import chain, groupby
from operator import itemgetter

import numpy as np
from xxhash import xxh3_64_intdigest

from codewords.corpus.concordances import keep_concordances, remade_suspects, suspects_in
from codewords.corpus.stored.posts import StoredPosts
from codewords.corpus.texts import over_texts
from codewords.storage import cache
from codewords.workers.pool import InProcess, Workers
from discovery.index.arrays import Hashes, Ids, Ints, distinct, scramble, text_hash
from discovery.index.segment import Segment, rows_with, text_tickets
from discovery.index.threads import in_threads
from lexicons import progress
from lexicons.languages import ENGLISH, Language
from lexicons.matching import shared_matcher
from lexicons.matching.concordance import Lookup
from lexicons.types import Post, Term, Use

# Most candidates come up again in the next run on a corpus.
_TERMS_KEPT = 1000
_HERE = InProcess()
_NO_ROWS = np.zeros(0, np.int32)
_EPOCH, _DAY_MICROSECONDS = datetime(1970, 1, 1, tzinfo=UTC), 86_400 * 10**6


@dataclass(frozen=True)
class KeptSegment(Segment):
    content: str = ""
    """Its shelf's."""

    def rows_with(self, terms: Sequence[Term], language: Language) -> dict[str, Ids]:
        return next(_searched([self], terms, language, _HERE))

    def suspects(self, lookup: Lookup) -> Ids:
        rows = suspects_in(self.content, lookup)
        return remade_suspects(self.content, self.texts(), lookup) if rows is None else rows


@dataclass
class Occurrence:
    """Of one term, in all posts."""

    posts: int = 0
    drawn: dict[int, tuple[int, int, int]] = field(default_factory=dict)
    """A random sample in which copies of a text count once: for each lot, a post's ticket, segment and row."""
    _authors: list[Hashes] = field(default_factory=list)
    _threads: list[Hashes] = field(default_factory=list)
    _times: list[Ints] = field(default_factory=list)

    @property
    def authors(self) -> int:
        return len(distinct(np.concatenate(self._authors))) if self._authors else 0

    @property
    def threads(self) -> int:
        return len(distinct(np.concatenate(self._threads))) if self._threads else 0

    @property
    def first_seen(self) -> datetime | None:
        return _EPOCH + timedelta(microseconds=int(np.concatenate(self._times).min())) if self._times else None

    @property
    def timeline(self) -> tuple[tuple[date, int], ...]:
        """The posts of each day that has any."""
        if not self._times:
            return ()
        days, counts = np.unique(np.concatenate(self._times) // _DAY_MICROSECONDS, return_counts=True)
        return tuple(zip(days.astype("datetime64[D]").tolist(), counts.tolist(), strict=True))

    def add(self, posts: int, authors: Hashes, threads: Hashes, times: Ints) -> None:
        self.posts += posts
        self._authors.append(distinct(authors[authors > 0]))
        self._threads.append(distinct(threads[threads > 0]))
        if len(times):
            self._times.append(times)

    def draw(self, size: int, salt: str, segment: int, rows: Ids, tickets: Hashes) -> None:
        lots = scramble(text_tickets(tickets) ^ np.uint64(text_hash(salt)))
        order = np.lexsort((tickets, lots))
        for at in order[np.unique(lots[order], return_index=True)[1][:size]].tolist():
            place = int(tickets[at]), segment, int(rows[at])
            self.drawn[int(lots[at])] = min(place, self.drawn.get(int(lots[at]), place))
        self.drawn = dict(sorted(self.drawn.items())[:size])


class CorpusIndex:
    def __init__(self, posts: StoredPosts, language: Language = ENGLISH, pool: Workers = _HERE) -> None:
        """It finds the forms that terms have in `language`."""
        self.posts, self.language, self._pool = posts, language, pool

    def rows_with(self, terms: Sequence[Term], description: str) -> Iterator[dict[str, Ids]]:
        """For each segment, the rows that use each term."""
        segments = [KeptSegment(one.path, None, shelf.content) for shelf, one in self.posts.pairs()]
        keep_concordances([(one.content, one.path) for one in segments], self._pool)
        found = _searched(segments, terms, self.language, self._pool)
        return progress.track(found, description, len(segments))

    def uses(self, terms: Sequence[Term], description: str) -> Iterator[tuple[Post, list[Use]]]:
        """Each post that has any, with its uses, in order."""
        for number, rows in self._using_any(terms, description):
            posts = self.posts.of_segment(number, rows)
            found = shared_matcher(terms, self.language).find_all([post.text for post in posts])
            yield from ((posts[place], uses) for place, uses in found.items())

    def texts_using(self, terms: Sequence[Term]) -> Iterator[str]:
        using = list(self._using_any(terms, "Finding the seeds' posts"))
        return chain.from_iterable(in_threads(lambda own: self.posts.segments[own[0]].texts(own[1]), using))

    def occurrences(self, terms: Sequence[Term], drawn: int = 0) -> dict[str, Occurrence]:
        found = {term.name: Occurrence() for term in terms}
        for number, using in enumerate(self.rows_with(terms, "Counting candidates")):
            table = self.posts.segments[number].table(names=["author", "time", "thread_key", "ticket"])
            named = table["author"].fill_null("").combine_chunks().dictionary_encode()
            hashes = [xxh3_64_intdigest(name.encode()) if name else 0 for name in named.dictionary.to_pylist()]
            authors = np.array(hashes, np.uint64)[named.indices]
            dated, times = np.asarray(table["time"].is_valid()), table["time"].fill_null(0).to_numpy()
            threads, tickets = table["thread_key"].to_numpy(), table["ticket"].to_numpy()
            for term, rows in using.items():
                if len(rows):
                    found[term].add(len(rows), authors[rows], threads[rows], times[rows[dated[rows]]])
                    found[term].draw(drawn, term, number, rows, tickets[rows])
        return found

    def posts_at(self, places: Collection[tuple[int, int]]) -> dict[tuple[int, int], Post]:
        """By their segments and rows."""
        found: dict[tuple[int, int], Post] = {}
        for number, own in groupby(sorted(set(places)), itemgetter(0)):
            rows = [row for _, row in own]
            found |= dict(
                zip(((number, row) for row in rows), self.posts.of_segment(number, np.array(rows)), strict=True)
            )
        return found

    def texts_with(self, hashes: Collection[int]) -> dict[int, str]:
        """The texts that have these values of `text_hash`."""
        wanted = text_tickets(np.array(list(hashes), np.uint64))
        found: dict[int, str] = {}
        for segment in self.posts.segments:
            if len(rows := np.flatnonzero(np.isin(text_tickets(segment.keys("ticket")["ticket"]), wanted))):
                found |= {text_hash(text): text for text in segment.texts(rows)}
        return found

    def _using_any(self, terms: Sequence[Term], description: str) -> Iterator[tuple[int, Ids]]:
        for number, using in enumerate(self.rows_with(terms, description) if terms else ()):
            if len(rows := distinct(np.concatenate(list(using.values())))):
                yield number, rows


class _Found:
    """What is known in one segment of some terms. It holds on to that, since another run may drop it from the cache."""

    def __init__(self, content: str, keys: Mapping[Term, str], language: Language) -> None:
        self._name, self._keys = f"found-{content}-{language.code}", keys
        kept = cache.load(self._name) or {}
        self._own: dict[str, bytes] = {key: kept[key] for key in keys.values() if key in kept}
        self.missing = [term for term, key in keys.items() if key not in kept]

    def completed(self, new: dict[str, Ids]) -> dict[str, Ids]:
        """`new` has the rows of the missing terms."""
        own = self._own | {self._keys[term]: new[term.name].tobytes() for term in self.missing}
        if new:
            others = [pair for pair in (cache.load(self._name) or {}).items() if pair[0] not in own]
            cache.save(self._name, dict(others[-_TERMS_KEPT:]) | own)
        return {term.name: np.frombuffer(own[key], np.int32) for term, key in self._keys.items()}


def _searched(
    segments: Sequence[KeptSegment], terms: Sequence[Term], language: Language, pool: Workers
) -> Iterator[dict[str, Ids]]:
    keys = {term.bare: ascii(term.bare) for term in terms}
    found = [_Found(segment.content, keys, language) for segment in segments]
    missing = [one.missing for one in found]
    # One list for all segments, or each might need a matcher of its own.
    wanted = list(dict.fromkeys(term for some in missing for term in some))
    lookup = Lookup(shared_matcher(wanted, language).sieve) if wanted else None
    suspects = [
        one.suspects(lookup) if lookup and some else _NO_ROWS for one, some in zip(segments, missing, strict=True)
    ]
    read = [(one.path, rows) for one, rows in zip(segments, suspects, strict=True) if len(rows)]
    results = over_texts(pool, partial(rows_with, wanted, language), read)
    for one, rows in zip(found, suspects, strict=True):
        among = next(results) if len(rows) else {term.name: _NO_ROWS for term in wanted}
        yield one.completed({term.name: rows[among[term.name]] for term in one.missing})
