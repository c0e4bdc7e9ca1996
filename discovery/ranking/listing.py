"""From scores to rows: one for each term with its spellings and forms, and none for what the user has decided."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from discovery.index.arrays import Doubles, Ints
from discovery.index.families import is_common, parts_of
from discovery.index.index import Index
from discovery.index.terms import FEWEST_USES
from discovery.language import ARTICLE
from discovery.ranking.traits import PROPER, tightness, usual_names
from lexicons.languages import Language
from lexicons.matching import Matcher, shared_matcher
from lexicons.types import Term
from lexicons.wordlists import interjections

# A word with this share of its uses inside one phrase has no life of its own.
_ALWAYS_INSIDE = 0.8
# With this share it is the same find as the phrase, and the better of the two stands for both.
_MOSTLY_INSIDE = 0.5
# With this share in a phrase that ranks higher, it owes its score to that phrase.
_OFTEN_INSIDE = 0.3
# A loose phrase gives way to a word of its own that has this share of its score.
_NEARLY_AS_GOOD = 0.5
# A row is named by its commonest form, unless that scores under this share of the best form's score.
_GOOD_ENOUGH_FORM = 0.25


class Fate(IntEnum):
    LISTED = 0
    DECIDED = 1
    TOO_NARROW = 2
    FORM = 3
    PART = 4
    HOLDS = 5
    NOT_REACHED = 6
    SLIP = 7
    PLAIN_NAME = 8
    CHATTER = 9


@dataclass(frozen=True)
class Listing:
    rows: Ints
    """Terms, best first."""
    scores: Doubles
    """A row has the score of its best form."""
    fate: Ints
    because_of: Ints
    """For each term, the one that took its place, or -1."""


class Lister:
    def __init__(self, index: Index, watched: Sequence[Term], unwanted: Sequence[Term], guessed: Sequence[int]) -> None:
        """A spelling that a `watched` term lacks gets a row, or it would be missed. An `unwanted` one's does not.

        Of the `guessed` names of the target, only a proper one, or a word for people, is surely no code word itself.
        """
        self._index, facts = index, index.facts
        self._tight = tightness(index)
        self._decided = terms_matching(index, [*watched, *unwanted])
        self._is_word = is_common(facts.ordinary_rate, facts.in_dictionary)
        self._fate, self._because_of = np.full(len(index), Fate.NOT_REACHED.value), np.full(len(index), -1)
        inside = (facts.longer >= 0) & (facts.uses[facts.longer] >= _ALWAYS_INSIDE * facts.uses)
        self._fate[inside], self._because_of[inside] = Fate.PART, facts.longer[inside]
        slips = facts.slip_for >= 0
        self._fate[slips], self._because_of[slips] = Fate.SLIP, facts.slip_for[slips]
        self._fate[[index.ids[word] for word in interjections() if word in index.ids]] = Fate.CHATTER
        surely_plain = (facts.in_dictionary > 0) & ((facts.capitals > PROPER) | (facts.person > 0))
        plain = [*usual_names(index), *(name for name in guessed if surely_plain[name])]
        names = [one for name in plain for one in (index.terms[name], f"{ARTICLE} {index.terms[name]}")]
        self._fate[[index.ids[name] for name in names if name in index.ids]] = Fate.PLAIN_NAME
        self._fate[facts.spread < FEWEST_USES] = Fate.TOO_NARROW
        closed = terms_matching(index, unwanted)
        for term in self._decided:
            family = (facts.family == facts.family[term]) & (self._is_word | (term in closed))
            self._fate[family], self._because_of[family] = Fate.HOLDS, term
        self._fate[self._decided] = Fate.DECIDED

    def __call__(self, scores: Doubles, count: int | None = None) -> Listing:
        """The first `count` rows, or all."""
        index, facts = self._index, self._index.facts
        fate, because_of, scores = self._fate.copy(), self._because_of.copy(), scores.copy()
        open_terms = np.flatnonzero(fate == Fate.NOT_REACHED)
        family = facts.family[open_terms]
        top = np.zeros(len(index))
        np.maximum.at(top, family, scores[open_terms])
        good = open_terms[scores[open_terms] >= _GOOD_ENOUGH_FORM * top[family]]
        # A coinage is not named after the common word that it plays on.
        coined = np.zeros(len(index), bool)
        coined[family[(scores[open_terms] == top[family]) & ~self._is_word[open_terms]]] = True
        good = good[~(self._is_word[good] & coined[facts.family[good]])]
        good = good[np.argsort(-facts.uses[good], kind="stable")]
        heads, firsts = np.unique(facts.family[good], return_index=True)
        names = good[firsts]
        # A common word may share a row's stem, but is never its spelling.
        fate[open_terms] = np.where(self._is_word[open_terms], Fate.HOLDS, Fate.FORM)
        because_of[open_terms] = names[np.searchsorted(heads, family)]
        fate[names], because_of[names], scores[names] = Fate.NOT_REACHED, -1, top[heads]

        rows = self._walk(names[np.lexsort((names, -scores[names]))], scores, count, fate, because_of)
        return Listing(rows, scores, fate, because_of)

    def _walk(self, order: Ints, scores: Doubles, count: int | None, fate: Ints, because_of: Ints) -> Ints:
        """Give rows to terms, best first, but for those that overlap a better one. It fills in the last two arrays."""
        index, uses, rows = self._index, self._index.facts.uses, list[int]()
        decided = set(self._decided.tolist())
        placed, waiting, endings = set(decided), set(order.tolist()), dict[str, int]()
        for term in [*sorted(decided), *order.tolist()]:
            if term not in waiting and term not in decided:
                continue
            if term not in decided and len(rows) == count:
                break
            waiting.discard(term)
            name = index.terms[term]
            parts = [index.ids[part] for part in parts_of(name) if part in index.ids] if " " in name else []
            if term not in decided and (family := self._family_row(term, endings)) is not None:
                fate[term], because_of[term] = Fate.HOLDS, family
                continue
            if term not in decided:
                near = [part for part in parts if part in waiting and scores[part] >= _NEARLY_AS_GOOD * scores[term]]
                better = [part for part in parts if part in placed and self._adds_nothing(term, part)]
                if better := better or [part for part in near if self._tight[term] < _MOSTLY_INSIDE]:
                    fate[term], because_of[term] = Fate.HOLDS, better[0]
                    continue
                rows.append(term)
                placed.add(term)
                endings |= {name[1:]: term} if name.startswith("*") else {}
            for part in parts:
                if part in waiting and uses[term] >= _OFTEN_INSIDE * uses[part]:
                    waiting.remove(part)
                    fate[part], because_of[part] = Fate.PART, term
        fate[rows] = Fate.LISTED
        return np.array(rows, np.int64)

    def _family_row(self, term: int, endings: Mapping[str, int]) -> int | None:
        """The row of an ending such as `*maxx`, if the term is one of the coinages that it stands for."""
        name = self._index.terms[term]
        if self._is_word[term] or " " in name:
            return None
        return next((endings[name[at:]] for at in range(len(name)) if name[at:] in endings), None)

    def _adds_nothing(self, phrase: int, part: int) -> bool:
        """Whether a phrase is a chance meeting with its part, or else all that the part is used in."""
        uses = self._index.facts.uses
        return bool(self._tight[phrase] < _MOSTLY_INSIDE or uses[phrase] >= _MOSTLY_INSIDE * uses[part])


def terms_matching(index: Index, terms: Sequence[Term]) -> Ints:
    """The terms that are, as a whole, a use of one of `terms`, which may hold wildcards."""
    words = [word for term in terms for word in term.written]
    found = shared_matcher(words, index.language.spoken).find_all(index.terms) if words else {}
    whole = {at for at, uses in found.items() if any(use.form == use.text.lstrip("#") for use in uses)}
    spelt = {index.ids.get(index.spell(word), -1) for word in words if "*" not in word or word in index.ids}
    return np.array(sorted((whole | spelt) - {-1}), np.int64)


def is_use_of(words: Sequence[str], written: str, language: Language) -> bool:
    return any(use.form.lstrip("#") == written.lstrip("#") for use in Matcher(words, language=language).find(written))
