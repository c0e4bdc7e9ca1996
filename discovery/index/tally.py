"""The last pass over the segments: where each term is used, and by how many."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from discovery.index.arrays import Doubles, Hashes, Ints, distinct, ones_at
from discovery.index.engine import query
from discovery.index.runs import Layout, Run, Runs, cut_into_passages
from discovery.index.segment import Segment
from discovery.index.tables import Columns
from discovery.index.terms import Terms
from discovery.index.uses import SLOT_COLUMNS, Part, Passages, slots_at
from discovery.index.vocabulary import Vocabulary

# With fewer than this, as in one channel's export, counting threads or authors would leave nothing to count.
_FEWEST_GROUPS = 20
# A pair is a kind of group, a term and a group in one number.
_GROUP_BITS = 32
_SPREAD = f"SELECT pair >> {_GROUP_BITS} AS row, count(*) AS groups FROM (SELECT DISTINCT pair FROM rows) GROUP BY row"


class Tally:
    """Sums over runs. All are whole numbers, so the order of the posts cannot change them."""

    def __init__(self, runs: Runs, terms: Terms, vocabulary: Vocabulary, folder: Path) -> None:
        """Each segment's `Part` is written to `folder`."""
        size = len(terms)
        self._terms, self._vocabulary, self._folder, self.segments = terms, vocabulary, folder, len(runs.segments)
        self.uses, self.plurals, self.capitals, self.within_sentence, self.company = np.zeros((5, size))
        self.in_slots: Doubles = np.zeros(SLOT_COLUMNS)
        """How often each word stands in each place around any term."""
        self.counted_tokens = 0
        self._kinds = [_Groups(runs.segments, key) for key in ("thread_key", "author_key")]
        self.has_threads, self.has_authors = (kind.in_use for kind in self._kinds)
        self._spread = np.zeros(2 * size)
        across = query(_SPREAD, self._add_all(runs), folder / "scratch", "Counting threads and authors")
        self._spread[across["row"]] += across["groups"]
        self.threads, self.authors = self._spread.reshape(2, size)

    def parts(self) -> Iterator[Part]:
        return (Part(self._folder, number, len(self._terms)) for number in range(self.segments))

    def _add_all(self, runs: Runs) -> Iterator[Columns]:
        """Only groups that are in several segments are left for the engine to count."""
        for sums, across in runs.each(lambda number: self._count(runs[number], number), "Counting terms"):
            for name, values in sums.items():
                vars(self)[name] += values
            yield {"pair": across}

    def _count(self, run: Run, number: int) -> tuple[dict[str, Any], Ints]:
        """What one segment adds to each sum, and its pairs of a term and a group that other segments have too."""
        size, keys, layout = len(self._terms), run.segment.keys(), cut_into_passages(run.words)
        groups = [kind.of(keys) for kind in self._kinds]
        terms, firsts = _first_in_each_passage(layout, *self._terms.find(run, self._vocabulary), size)
        lasts, passage = firsts + self._terms.lengths[terms] - 1, layout.passage[firsts]
        posts = layout.post[np.flatnonzero(np.diff(layout.passage, prepend=np.int32(-1)) != 0)]
        sizes, slots = np.bincount(passage, minlength=len(posts)), slots_at(run.words, firsts, lasts)
        passages = Passages(posts, keys["ticket"][posts], groups[0][posts], sizes.astype(np.int32))
        Part(self._folder, number, size).save(passages, terms, layout.place[firsts], slots)

        spread, across = np.zeros(2 * size), []
        starts = np.append(0, np.cumsum(sizes))
        held = sparse.csr_array((np.ones(len(terms), np.float32), terms, starts), (len(posts), size))
        for place, (kind, own) in enumerate(zip(self._kinds, groups, strict=True)):
            numbers, group = kind.numbered(own)
            pairs = (ones_at(group[posts][:, None], len(numbers)).T.tocsr() @ held).tocoo()
            rows, number_of_pair = pairs.col.astype(np.int64) + place * size, numbers[pairs.row]
            is_shared = number_of_pair >= 0
            spread += np.bincount(rows[~is_shared], minlength=2 * size)
            across.append(rows[is_shared] << _GROUP_BITS | number_of_pair[is_shared])
        within = ~run.opens_sentence[firsts]
        sums = {
            "in_slots": np.bincount(slots.ravel(), minlength=SLOT_COLUMNS),
            "uses": np.bincount(terms, minlength=size),
            "company": np.bincount(terms, sizes[passage] - 1, size),
            "plurals": np.bincount(terms[run.inflected(lasts)], minlength=size),
            "within_sentence": np.bincount(terms[within], minlength=size),
            "capitals": np.bincount(terms[within & run.capital(firsts)], minlength=size),
            "counted_tokens": int(np.count_nonzero(run.counted & self._vocabulary.wordlike.take(run.words))),
            "_spread": spread,
        }
        return sums, np.concatenate(across)


class _Groups:
    """Threads or authors. A post that has none is a group to itself."""

    def __init__(self, segments: Sequence[Segment], key: str) -> None:
        self._key = key
        keys, counts = np.unique(np.concatenate([distinct(one.keys(key)[key]) for one in segments]), return_counts=True)
        self.in_use = len(keys) > _FEWEST_GROUPS
        self.shared: Hashes = keys[(counts > 1) & (keys > 0) & self.in_use]
        """Those that are in several segments."""

    def of(self, keys: Columns) -> Hashes:
        return np.where((keys[self._key] > 0) & self.in_use, keys[self._key], keys["ticket"])

    def numbered(self, groups: Hashes) -> tuple[Ints, Ints]:
        """Each distinct group's place in `shared`, or -1; and which of those groups each of `groups` is."""
        own, places = np.unique(groups, return_inverse=True)
        at = np.searchsorted(self.shared, own)
        return np.where(np.searchsorted(self.shared, own, "right") > at, at, -1), places


def _first_in_each_passage(layout: Layout, terms: Ints, firsts: Ints, size: int) -> tuple[Ints, Ints]:
    """By passage, and then by term. Sorting one number for each use is many times faster than sorting its place."""
    term_bits, token_bits = size.bit_length(), len(layout.passage).bit_length()
    packed = np.sort((layout.passage[firsts].astype(np.int64) << term_bits | terms) << token_bits | firsts)
    packed = packed[np.diff(packed >> token_bits, prepend=-1) != 0]
    return packed >> token_bits & (1 << term_bits) - 1, packed & (1 << token_bits) - 1
