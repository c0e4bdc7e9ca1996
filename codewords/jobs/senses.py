"""Which of a term's senses a use has, if any."""

import re
from collections.abc import Sequence
from math import prod
from operator import itemgetter
from statistics import fmean

from detection.model import Judgement
from discovery.ranking.needs import Verdict
from lexicons.common import is_common_word
from lexicons.documented import WATCHLIST, Sense
from lexicons.languages import Language
from lexicons.types import Term

# A score sets a coded use against the hardest regular ones: those of a word that is in coded use too. Against a word
# that hides nothing it says more, by this factor and power of its odds.
_EVIDENCE_FACTOR, _EVIDENCE_POWER = 2.25, 1.5
# Where nobody has vouched for a term in these posts, the evidence is divided by this, according to how often the
# lexicon says that it is meant so.
_DOUBT = {"always": 1 / 27, "often": 4.0, "seldom": 13.0}
# A word that ordinary text lacks has few other senses, and the model takes an open coinage for regular.
_COINED, _LONG_WORD = 1 / 3, re.compile("[a-z*]{4,}")
# A term that is in coded use may have any such share of coded uses. One use, however sure, does not settle it.
_CODED_SHARES, _SUREST_USE = (0.2, 0.5, 0.9), 15.0
# Those of the model's targets that are drugs. A sense is doubted if its domain gets less than this share of the uses.
_DRUGS, _LEAST_OF_DOMAIN, _ELSEWHERE = (
    ("cannabis", "stimulants", "opioids", "psychedelics", "MDMA", "sedatives", "drugs"),
    0.2,
    0.3,
)


def likeliest(senses: Sequence[Sense], judgements: Sequence[Judgement]) -> int:
    """The place of the best of a use's `judgements`, one for each sense. On a tie, the named target decides."""
    fits = [(one.score, one.target == sense.target != "") for sense, one in zip(senses, judgements, strict=True)]
    return fits.index(max(fits))


def sense_meant(
    term: Term, senses: Sequence[Sense], judgement: Judgement, threshold: float, language: Language
) -> Sense | None:
    """None for a regular use, and an empty sense for a coded one whose meaning is not known."""
    sense = next((one for one in senses if one.meaning == judgement.meaning), senses[0])
    is_vouched_for = term.is_vouched_for or bool(term.marks)
    is_elsewhere = bool(judgement.target) and (judgement.target in _DRUGS) != (sense.category == "drugs")
    if is_elsewhere and sense.source not in ("", WATCHLIST) and sense.meant != "always":
        if not is_vouched_for:
            return None
        sense = Sense(category=term.category)
    doubt = 1 if is_vouched_for else _doubt(term, sense, language)
    return sense if _evidence(judgement.score) >= doubt * _evidence(threshold) else None


def likeliest_in_use(
    term: Term, senses: Sequence[Sense], verdicts: Sequence[Verdict], language: Language
) -> tuple[Sense, float]:
    """The sense that some uses of a term best show it to have in their forum, and the odds that it has."""

    def odds_of(sense: Sense) -> float:
        # A use that has another sense is no evidence for this one.
        each = [min(_evidence(one.score), _SUREST_USE if one.meaning == sense.meaning else 1) for one in verdicts]
        if sense.meant != "always" and _points_elsewhere(sense, verdicts):
            each = [min(odds, _ELSEWHERE) for odds in each]
        likelihood = fmean(prod(1 - share + share * odds for odds in each) for share in _CODED_SHARES)
        return likelihood / _doubt(term, sense, language) if sense.source else 0.0

    return max(((sense, odds_of(sense)) for sense in senses), key=itemgetter(1))


def _evidence(score: float) -> float:
    return float(_EVIDENCE_FACTOR * (score / max(1 - score, 1e-9)) ** _EVIDENCE_POWER)


def _points_elsewhere(sense: Sense, verdicts: Sequence[Verdict]) -> bool:
    """A word can be coded in another sense than the documented one: `roach` is a joint's end, and a slur."""
    read = [one for one in verdicts if one.targets]
    if not (weight := sum(one.score for one in read)):
        return False
    drugs = sum(one.score * one.targets.get(name, 0) for one in read for name in _DRUGS) / weight
    return drugs < _LEAST_OF_DOMAIN if sense.category == "drugs" else 1 - drugs < _LEAST_OF_DOMAIN


def _doubt(term: Term, sense: Sense, language: Language) -> float:
    word = term.name
    is_coined = language.is_english and _LONG_WORD.fullmatch(word) and not is_common_word(word)
    return _DOUBT[sense.meant] * (_COINED if is_coined else 1)
