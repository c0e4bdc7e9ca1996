"""A source that the index holds, for the jobs that would otherwise read it from start to end."""

from collections.abc import Callable, Collection, Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from codewords.corpus.concordances import suspects_in
from codewords.corpus.stored import store
from codewords.corpus.stored.catalogue import Contents
from codewords.corpus.stored.posts import StoredPosts
from codewords.corpus.texts import over_texts
from codewords.reading import Counts
from codewords.reading.sifting import Finder, Hits, T, sifted
from codewords.workers.pool import InProcess, Workers
from discovery.index.tables import DamagedIndex
from lexicons import progress
from lexicons.matching.concordance import Lookup
from lexicons.matching.sieve import Sieve
from lexicons.types import Post

_HERE = InProcess()


class Indexed:
    """From a damaged segment on, the posts come from `afresh`, where there is such a way to read them."""

    def __init__(self, contents: Contents, posts: StoredPosts, afresh: Callable[[], Iterator[Post]] | None) -> None:
        self._contents, self._posts, self._afresh = contents, posts, afresh

    def counts(self) -> Counts:
        """Those of reading all the posts, which have thereby been read."""
        counts = self._contents.counts()
        counts.bytes_read = counts.bytes_total = 1
        return counts

    def posts(self) -> Iterator[Post]:
        for number in range(len(self._posts.shelves)):
            try:
                yield from self._posts.of_segment(number)
            except DamagedIndex as error:
                yield from self._from(number, error)
                return

    def having(self, field: str, values: Collection[str | None]) -> Iterator[Post]:
        """The posts whose `id`, `text` or other such `field` is one of `values`."""
        wanted = pa.array(list(values), pa.string())
        for number, segment in enumerate(self._posts.segments):
            try:
                if len(rows := np.flatnonzero(pc.is_in(segment.table(names=[field])[field], wanted))):
                    yield from self._posts.of_segment(number, rows)
            except DamagedIndex as error:
                yield from (post for post in self._from(number, error) if getattr(post, field) in values)
                return

    def wanted_by(self, finder: Finder[T], sieve: Sieve) -> Iterator[Post]:
        found = progress.track(self.sifted(finder, sieve), "Searching the index", len(self._posts.shelves))
        return (post for _, hits in found for _, post, _ in hits)

    def sifted(self, finder: Finder[T], sieve: Sieve, pool: Workers = _HERE) -> Iterator[tuple[int, Hits[T]]]:
        """As `reading.sifting.sifted`, for a `finder` that wants no text which the `sieve` would not pass.

        Where a segment has a concordance, only its suspects are read. Elsewhere, only the texts are unpacked.
        """
        starts, lookup = self._posts.starts, Lookup(sieve)
        texts = [(segment.path, suspects_in(shelf.content, lookup)) for shelf, segment in self._posts.pairs()]
        results = over_texts(pool, finder.find_all, [one for one in texts if one[1] is None or len(one[1])])
        for number, (start, (_, read)) in enumerate(zip(starts, texts, strict=False)):
            try:
                found = next(results) if read is None or len(read) else {}
                rows = np.array(list(found), np.int32) if read is None else read[list(found)]
                posts = self._posts.of_segment(number, rows) if found else []
            except DamagedIndex as error:
                for done, hits in sifted(self._from(number, error), finder):
                    yield start + done, [(start + at, post, what) for at, post, what in hits]
                return
            yield starts[number + 1], list(zip((start + 1 + rows).tolist(), posts, found.values(), strict=True))

    def _from(self, number: int, error: DamagedIndex) -> Iterator[Post]:
        if self._afresh is None:
            raise error
        store.remove(error.path)
        return islice(self._afresh(), self._posts.starts[number], None)
