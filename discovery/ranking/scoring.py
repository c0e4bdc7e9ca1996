"""From seeds to a score for every term: first by counting, and then with the detector's reading of the best."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from discovery.index.arrays import Doubles, Ints
from discovery.index.index import Index
from discovery.ranking.listing import Lister, terms_matching
from discovery.ranking.needs import Reader
from discovery.ranking.reading import ODDEST, Reading
from discovery.ranking.seeds import sort_uses
from discovery.ranking.signals import own_signals, target_signals
from discovery.ranking.steering import steer
from discovery.ranking.targets import find_targets, names_in
from discovery.ranking.traits import overuse
from discovery.ranking.weights import DISGUISE, NAMING, TARGET, WORD, Signals, Weights, log_odds, parts_of_odds, stage
from lexicons import progress
from lexicons.documented import Documented
from lexicons.errors import CodewordsError
from lexicons.types import Term

# Each round reads so many of the oddest uses of so many of the best terms so far: one use tells most plain words,
# and others rise as those fall. It is the same however long a list is asked for, so a short list starts a long one.
_ROUNDS = ((1, 700), (2, 150), (ODDEST, 80), (ODDEST, 40))
# Under this share of coded uses, among both the seeds' and the shortlist's, the detector does not know the domain.
_KNOWN_DOMAIN = 0.1
# Moderators' filters have these already.
_OPEN_SLUR = 0.1
# Against baseline posts, a term is new at this log ratio of uses, or has shifted at this distance in topic.
_NEW, _SHIFTED, _SHARPNESS = 1.0, 0.2, 6.0
# Of this many seeds or more, those outside the few main targets show that the user is after many targets.
_MANY_SEEDS, _MAIN_TARGETS = 10, 3


@dataclass(frozen=True, kw_only=True)
class Question:
    seeds: Sequence[Term] = ()
    about: Sequence[str] = ()
    """The target's plain names."""
    rejected: Sequence[Term] = ()
    decided: Sequence[Term] = ()
    """Further terms that must not be listed."""
    lexicon: Documented | None = None
    """Only the seeds are looked up in it. What is worth finding is what nobody has documented."""


class Scoring:
    def __init__(
        self, index: Index, question: Question, detector: Reader | None, weights: Mapping[str, Weights]
    ) -> None:
        self.index, self._weights = index, weights
        about = _named(index, question.about)
        self.seeded = bool(question.seeds)
        seeds = question.seeds or [Term(index.terms[name], always_coded=True) for name in about]
        self.seeds = sort_uses(index, seeds, detector, question.lexicon)
        given = {
            seed.name: about or names_in(index, seed.meaning, self.seeds, at, weights[NAMING])
            for at, seed in enumerate(seeds)
        }
        self.targets = find_targets(index, self.seeds, given, weights[NAMING], detector)
        own = own_signals(index)
        self._counted = [own, *(target_signals(index, self.seeds, target, own) for target in self.targets)]
        names = [name for target in self.targets for name in target.shown_names.tolist()]
        self.lister = Lister(
            index, [*question.seeds, *question.decided], [*map(Term, question.about), *question.rejected], names
        )
        self.trusts_detector = False
        self._weigh()
        self.reading = Reading(index, self.targets, self.nearest, detector)

        self._factor = np.where(index.facts.open_slur > 0, _OPEN_SLUR, 1.0) * _novelty(index)
        accepted = self.seeds.terms if self.seeded else self.seeds.terms[:0]
        self._factor *= steer(index, self.scores(), self._any_code, accepted, terms_matching(index, question.rejected))

    def hand_over(self) -> bool:
        """Let the detector's reading rank too. False if it turns out not to know the domain."""
        for uses, terms in _ROUNDS:
            scores = self.scores()
            self.reading.read(self.lister(scores, terms).rows, uses)
            if (
                not self.trusts_detector
                and max(self.seeds.coded_share, self.reading.coded_share(scores)) < _KNOWN_DOMAIN
            ):
                return False
            self.trusts_detector = True
            self._weigh()
        return True

    def signals(self, number: int | None, *, read: bool) -> Signals:
        """For the target of that `number`, or for none. If `read`, they are of `reading.terms` alone."""
        counted = self._counted[0 if number is None else number + 1]
        if not read:
            return counted
        terms, target = self.reading.terms, None if number is None else self.targets[number]
        return {name: values[terms] for name, values in counted.items()} | self.reading.signals(target)

    def scores(self) -> Doubles:
        """From 0 to 1."""
        return np.asarray(self._chance * self._factor / (self._chance * self._factor + 1 - self._chance))

    def _weigh(self) -> None:
        """Each term is weighed against the target that suits it best."""
        self._any_code = self._chance = expit(log_odds(self._parts(None)))
        self.nearest: Ints = np.zeros(len(self.index), np.int64)
        self.chances: dict[str, Doubles] = {}
        """Of each way of being like the seeds."""
        if not self.targets:
            return
        each = [self._parts(number) for number in range(len(self.targets))]
        self.nearest = np.argmax(list(map(log_odds, each)), axis=0)
        parts = {name: np.choose(self.nearest, [one[name] for one in each]) for name in each[0]}
        self.chances = {way: expit(parts[WORD] + parts[way]) for way in (TARGET, DISGUISE)}
        unseen = self._unseen_targets()
        self._chance = (1 - unseen) * expit(log_odds(parts)) + unseen * self._any_code

    def _parts(self, number: int | None) -> dict[str, Doubles]:
        def at_stage(read: bool) -> dict[str, Doubles]:
            weights = self._weights[stage(seeded=number is not None, read=read)]
            return parts_of_odds(self.signals(number, read=read), weights)

        parts = at_stage(read=False)
        if self.trusts_detector and len(terms := self.reading.terms):
            for name, values in at_stage(read=True).items():
                parts[name][terms] = values
        if number is not None:
            # A target that few of the seeds have is less surely what the user is after.
            parts[WORD] += np.log(len(self.targets[number].seeds) / len(self.targets[0].seeds)) / 2
            if not self.seeded:
                parts[DISGUISE][:] = -np.inf
        return parts

    def _unseen_targets(self) -> float:
        """The chance that a wanted term's target is none of the seeds', from how scattered those are."""
        found = len(np.unique(self.seeds.uses.owner))
        together = sum(len(target.seeds) for target in self.targets[:_MAIN_TARGETS])
        return 0.0 if found < _MANY_SEEDS else 1 - together / found


def _named(index: Index, words: Sequence[str]) -> list[int]:
    names = {word: index.ids.get(index.spell(word)) for word in words}
    missing = [word for word, name in names.items() if name is None]
    messages = [f'"{word}" is too rare in these posts to name a target.' for word in missing]
    if missing and len(missing) == len(names):
        raise CodewordsError(" ".join([*messages, "Give a plain word that these posts use for it."]))
    for message in messages:
        progress.warn(message)
    return list(dict.fromkeys(name for name in names.values() if name is not None))


def _novelty(index: Index) -> Doubles:
    if not index.has_baseline:
        return np.ones(len(index))
    return np.asarray(expit(_SHARPNESS * (np.maximum(overuse(index) / _NEW, index.facts.shift / _SHIFTED) - 1)))
