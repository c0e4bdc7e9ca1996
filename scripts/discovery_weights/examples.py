"""Running the ranker on the cases, and keeping its signals beside the right answers."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from discovery.index.arrays import Doubles, Flags, Ints, scramble
from discovery.index.index import Index
from discovery.ranking.names import name_signals, possible_names
from discovery.ranking.needs import Reader
from discovery.ranking.scoring import Question, Scoring
from discovery.ranking.seeds import sort_uses
from discovery.ranking.weights import Signals, Weights, weighted
from lexicons.documented import documented_in
from lexicons.languages import ENGLISH
from lexicons.types import Term
from scripts.discovery_weights.cases import Case, Forum, used_in

# All of the best terms are kept, and one in so many of the rest, which then counts for as many.
_BEST_KEPT, _ONE_IN = 1000, 60
# A term in this many threads is half as worth finding as a common one.
_HALF_WORTH = 10
# Disguised words are what a keyword filter cannot find, and are worth more than the others. With no seed, any count
# of over-use lists the coinages.
_WORTH, _WORTH_WITH_NO_SEED = (4.0, 2.0), (8.0, 0.6)
# Planted words are few, and are all that there is to teach a shared disguise.
_PLANTED_WORTH = 1.5
_NAMES_KEPT, _COINAGES_NAMED = 100, 3


@dataclass(frozen=True)
class Ranked:
    """Terms for one question."""

    seed: str
    target: str
    sort: str
    terms: list[str]
    signals: Signals
    wanted: Flags
    disguised: Flags
    weight: Doubles


@dataclass(frozen=True)
class Named:
    """Possible names for one word's target."""

    signals: Signals
    right: Flags


def rankings(forum: Forum, detector: Reader | None, weights: Mapping[str, Weights]) -> Iterator[Ranked]:
    """One for each case, and one for no seed. With a detector, they hold only the terms that it read."""
    index, lexicon = forum.index, documented_in(ENGLISH)
    lists = (
        [word for case in forum.cases for word in getattr(case, one)] for one in ("disguised", "coinage", "documented")
    )
    for case in (*forum.cases, Case("", forum.name, (), *lists)):
        question = Question(seeds=[Term(case.seed)] if case.seed else [], lexicon=lexicon)
        scoring = Scoring(index, question, detector, weights)
        if detector and not scoring.hand_over():
            continue
        known = scoring.reading.terms if detector else np.arange(len(index))
        rows = scoring.lister(scoring.scores()).rows
        rows = rows[(index.facts.open_slur[rows] == 0) & np.isin(rows, known)]
        disguised = among(index, rows, case.disguised)
        wanted = disguised | among(index, rows, (*case.coinage, *case.documented))
        early, spread = np.arange(len(rows)) < _BEST_KEPT, index.facts.spread[rows]
        worth = spread / (spread + _HALF_WORTH) * np.where(disguised, *(_WORTH if case.seed else _WORTH_WITH_NO_SEED))
        worth *= _PLANTED_WORTH if forum.sort == "planted" else 1
        # With no seed, code for a target that the key lacks is no miss.
        unjudged = among(index, rows, () if case.seed else lexicon.spellings)
        kept = wanted | ((early | (scramble(rows) % _ONE_IN == 0)) & ~unjudged)
        signals = scoring.signals(0 if case.seed else None, read=bool(detector))
        yield Ranked(
            case.seed,
            case.target,
            forum.sort,
            [index.terms[term] for term in rows[kept]],
            _taken(signals, np.searchsorted(known, rows[kept])),
            wanted[kept],
            disguised[kept],
            np.where(wanted, worth, np.where(early, 1, _ONE_IN))[kept],
        )


def namings(forum: Forum, detector: Reader | None, weights: Weights) -> Iterator[Named]:
    """Each seed and a few of its target's coinages, with its entry in the lexicon and as if it had none."""
    index = forum.index
    questions = {
        word: case.names
        for case in forum.cases
        for word in (case.seed, *used_in(index, case.coinage)[:_COINAGES_NAMED])
    }
    for word, right_names in questions.items():
        for lexicon in (documented_in(ENGLISH), None):
            seeds = sort_uses(index, [Term(word)], detector, lexicon)
            names = possible_names(index, seeds.terms)
            signals, right = name_signals(index, seeds, np.array([0]), names), among(index, names, right_names)
            order = np.argsort(-weighted(signals, weights))
            kept = order[right[order] | (np.arange(len(order)) < _NAMES_KEPT)]
            if right.any():
                yield Named(_taken(signals, kept), right[kept])


def among(index: Index, terms: Ints, words: Iterable[str]) -> Flags:
    """Whether each term is one of `words`, in any of its forms."""
    listed = [index.ids[name] for name in map(index.spell, words) if name in index.ids]
    return np.isin(index.facts.family[terms], index.facts.family[listed])


def _taken(signals: Signals, rows: Ints) -> Signals:
    return {name: values[rows].astype(np.float32) for name, values in signals.items()}
