"""Finding the seeds' uses, and setting their regular uses aside. Otherwise `skype` would find `microsoft`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from discovery.index.arrays import Flags, Floats, Ints, place_in_group, unit
from discovery.index.index import Index
from discovery.index.places import Places, find
from discovery.ranking.contexts import Contexts
from discovery.ranking.impressions import Impression
from discovery.ranking.needs import CODED, Reader, Verdict
from discovery.ranking.traits import is_known
from lexicons.documented import Documented, Sense
from lexicons.types import Term

# More uses than this hardly move a seed's vectors. Many seeds share the second figure.
_USES_A_SEED, _USES_IN_ALL = 600, 8000
# One thread's quarrel is not what the word is about.
_USES_A_THREAD = 3
_READ_A_SEED, _READ_IN_ALL, _FEWEST_READ = 48, 240, 4
# The detector knows a seed's coded sense if it finds it in this many uses, and in this share of them.
_FEWEST_CODED, _LEAST_SHARE = 3, 0.08
_RIDGE = 1.0
# A seed's vector is half noise at this many uses.
_HALF_BELIEF_USES = 60
# The user vouches for a seed, so its uses have this much say even where the detector sees nothing coded.
_LEAST_SAY = 0.2


@dataclass(frozen=True)
class Seeds:
    words: Sequence[str]
    terms: Ints
    """Each one's place in the index, or -1."""
    senses: Sequence[Sequence[Sense]]
    """What the watchlist or the lexicon says of each."""
    uses: Places
    """A random sample. An owner is a place in `words`."""
    contexts: Contexts
    coded: Flags
    read: Floats
    """The detector's score for each use, or NaN for one that it was not shown."""
    verdicts: Mapping[int, Verdict]
    """By row of `uses`."""

    def coded_rows(self, group: Ints) -> Ints:
        return np.flatnonzero(self.coded & np.isin(self.uses.owner, group))

    def each_ones_vectors(self, index: Index, rows: Ints) -> tuple[Floats, Floats, Floats]:
        """Each seed's topic and slot, by its uses among `rows`, and how far so many uses are believed."""
        uses = np.bincount(self.uses.owner[rows], minlength=len(self.words))
        topic, slot = self.contexts[rows].summed(self.uses.owner[rows], len(self.words)).vectors(index)
        return topic, slot, np.asarray(uses / (uses + _HALF_BELIEF_USES), np.float32)

    def vectors(self, index: Index, rows: Ints) -> tuple[Floats, Floats]:
        """Seeds have an equal say, or the commonest would drown the others. Only a rare one has less."""
        topic, slot, say = self.each_ones_vectors(index, rows)
        return unit(say @ topic), unit(say @ slot)

    def impression(self, rows: Ints) -> Impression:
        verdicts = [self.verdicts[row] for row in rows.tolist() if row in self.verdicts]
        return Impression.of(verdicts, [max(verdict.score, _LEAST_SAY) for verdict in verdicts])

    def are_ordinary(self, index: Index) -> Flags:
        """A made-up word wears no disguise that others could share."""
        return is_known(index)[self.terms] | (self.terms < 0)

    @property
    def coded_share(self) -> float:
        """By the detector."""
        shown = self.read[~np.isnan(self.read)]
        return float((shown > CODED).mean()) if len(shown) else 0.0


def sort_uses(index: Index, seeds: Sequence[Term], detector: Reader | None, lexicon: Documented | None = None) -> Seeds:
    words = [seed.name for seed in seeds]
    uses = find(index, seeds, min(_USES_A_SEED, _USES_IN_ALL // max(1, len(words)) + 1))
    in_thread = np.unique(np.column_stack([uses.owner.astype(np.uint64), uses.thread]), axis=0, return_inverse=True)[1]
    order = np.argsort(in_thread.ravel(), kind="stable")
    uses = uses[np.sort(order[place_in_group(in_thread.ravel()[order]) < _USES_A_THREAD])]
    terms = np.array([index.ids.get(index.spell(word), -1) for word in words], np.int64)
    contexts = Contexts.of(index, uses, terms[uses.owner])

    read, verdicts = np.full(len(uses), np.nan, np.float32), dict[int, Verdict]()
    if detector and len(uses):
        shown = uses.drawn(int(np.clip(_READ_IN_ALL // len(words), _FEWEST_READ, _READ_A_SEED)))
        verdicts.update(
            zip(shown.tolist(), detector([use for _, use in uses[shown].in_posts(index, words)]), strict=True)
        )
        read[shown] = [verdict.score for verdict in verdicts.values()]

    coded, (topic, slot) = np.ones(len(uses), bool), contexts.vectors(index)
    for owner, term in enumerate(terms):
        rows = np.flatnonzero(uses.owner == owner)
        # A coinage has no regular sense.
        if term < 0 or not len(rows) or seeds[owner].always_coded or not index.vectors.ordinary_topic[term].any():
            continue
        if (read[rows] > CODED).sum() >= max(_FEWEST_CODED, _LEAST_SHARE * (read[rows] >= 0).sum()):
            coded[rows] = _like_the_coded(np.hstack([topic[rows], slot[rows]]), read[rows])
        else:
            coded[rows] = _away_from_ordinary_sense(topic[rows] @ index.vectors.ordinary_topic[term])
    senses = [lexicon.senses_for(seed) if lexicon else () for seed in seeds]
    return Seeds(words, terms, senses, uses, contexts, coded, read, verdicts)


def _away_from_ordinary_sense(ordinary: Floats) -> Flags:
    """By each passage's cosine with the word's ordinary meaning: the further half, and any that is not near."""
    return np.asarray(ordinary <= max(0, float(np.median(ordinary))))


def _like_the_coded(vectors: Floats, read: Floats) -> Flags:
    """The detector's verdicts, carried over to the uses that it was not shown."""
    shown, coded = read >= 0, read > CODED
    known = vectors[shown] - vectors[shown].mean(axis=0)
    guess = vectors @ known.T @ np.linalg.solve(known @ known.T + _RIDGE * np.eye(len(known)), read[shown])
    if not shown.all():
        coded[~shown] = guess[~shown] >= np.quantile(guess[~shown], 1 - coded[shown].mean())
    return coded
