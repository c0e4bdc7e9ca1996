"""What a report says of a ranked term: its spelling, kind, likely meaning, reasons and examples."""

from collections import Counter

import numpy as np

from discovery.context.corpus import Flags, Floats, Ints
from discovery.context.index import Index
from discovery.context.likeness import OVERT, Likeness
from discovery.context.needs import CODED
from discovery.context.profile import EVERYDAY_RATE, HALF_BELIEF_USES
from discovery.context.samples import Judged
from discovery.context.seeds import Found
from discovery.context.signals import Signal
from discovery.context.slots import unit
from discovery.context.tokens import token_spans
from discovery.results import Candidate, Example
from lexicons.terms import normalise
from lexicons.wordlists import dictionary

_MEANINGS = 3
_PEERS = 16
# Disguised words ranked this high are not offered as another word's meaning.
_SUSPECTS = 30
# Below this cosine, a word fills a term's slots no better than any noun does.
_FILLS_THE_SLOTS = 0.15
_SPELLINGS_COMPARED = 12
_REASONS = 3
# A signal is given as a reason when it adds this much to the score.
_TELLING = 0.7
_EXAMPLES_A_SIDE = 8


class Describer:
    def __init__(
        self,
        index: Index,
        seeds: Found,
        likeness: Likeness | None,
        signals: list[Signal],
        parts: Floats,
        listed: Ints,
        *,
        detector_knows: bool,
    ) -> None:
        """`parts` is what each signal adds to each term's score, and `listed` the shortlist."""
        self._detector_knows = detector_knows
        self._index, self._likeness, self._signals, self._parts = index, likeness, signals, parts
        corpus, uses, size = index.corpus, index.terms.uses, len(index.terms.names)
        # One code word does not explain another.
        suspects = [*listed[:_SUSPECTS], *seeds.terms[seeds.terms >= 0]]
        covert = [term for term in suspects if not _is_overt(index, term, self._coded_slots(term, None))]
        self._coded_words = np.isin(np.arange(size), covert)
        with_seed = np.isin(corpus.post_of[uses.position], corpus.post_of[seeds.everywhere.position])
        self._frequency = np.bincount(uses.owner, with_seed if len(seeds.sample) else None, size)

    def __call__(self, term: int, score: float, judged: Judged | None) -> Candidate:
        index = self._index
        slots = self._coded_slots(term, judged)
        fillers = _fillers(index, term, self._meaning_slots(term, slots), self._coded_words, _MEANINGS)
        commoner_nouns = int((self._frequency[index.nouns] > self._frequency[term]).sum())
        return Candidate(
            term=_spelling(index, term),
            score=round(score, 3),
            coded_share=_coded_share(judged) if judged else None,
            baseline_rank=commoner_nouns + 1 if self._frequency[term] else None,
            kind="overt" if _is_overt(index, term, slots) else _covert_kind(index, term),
            likely_meaning=tuple(index.terms.names[filler] for filler in fillers),
            reasons=_reasons(self._signals, term, self._parts[term]),
            examples=_examples(index, judged) if judged else (),
        )

    def _coded_slots(self, term: int, judged: Judged | None) -> Floats:
        """The direction of its most coded uses. The detector picks out a few among many better than slots alone do."""
        slots: Floats = (self._likeness.coded_slots if self._likeness else self._index.slot_directions)[term]
        if judged and self._detector_knows:
            return unit(slots + unit(judged.scores**4 @ self._index.read_slots[judged.rows]))
        return slots

    def _meaning_slots(self, term: int, coded: Floats) -> Floats:
        """With no detector to pick the coded uses, what the ordinary meaning leaves unexplained helps."""
        if self._detector_knows:
            return coded
        index = self._index
        slots, ordinary = index.slot_directions[term], index.profile.ordinary_slots[term]
        unexplained = unit(slots - ordinary * max(0, slots @ ordinary) / 2)
        return unit(unexplained + coded) if self._likeness else unexplained


def _is_overt(index: Index, term: int, coded_slots: Floats) -> bool:
    """Whether words of like meaning fill its most coded slots, as `marijuana` does those of `cannabis`."""
    meaning = index.profile.meaning
    peers = _fillers(index, term, coded_slots, np.zeros(len(meaning), bool), _PEERS)
    return float(np.sort(meaning[peers] @ meaning[term])[-2:].sum()) / 2 > OVERT


def _spelling(index: Index, term: int) -> str:
    """The base form. A phrase keeps the hyphens and inner plurals that most of its uses have."""
    name = index.terms.names[term]
    if " " not in name:
        return name
    uses = index.terms.uses_of(term)[:_SPELLINGS_COMPARED].as_uses(index.corpus, index.terms.names)
    heads = Counter(use.form[: spans[-1, 0]].lower() for use in uses if len(spans := token_spans(use.form)))
    written = normalise(max(heads, key=heads.__getitem__, default="") + name.rpartition(" ")[2])
    same_words = len(token_spans(written)) == index.terms.lengths[term]
    return written if same_words and not {"*", "_", "/", "@"} & set(written) else name


def _fillers(index: Index, term: int, slots: Floats, coded_words: Flags, count: int) -> Ints:
    """The plain nouns that stand most where `slots` points: what the term may stand for."""
    counts = index.terms.counts
    filling = index.slot_directions @ unit(slots) * counts / (counts + HALF_BELIEF_USES)
    own_words = [index.terms.ids[word] for word in index.terms.names[term].split() if word in index.terms.ids]
    filling[own_words] = 0
    filling[coded_words | ~index.plain_nouns] = 0
    best = np.argsort(-filling, kind="stable")[:count]
    return best[filling[best] > _FILLS_THE_SLOTS]


def _covert_kind(index: Index, term: int) -> str:
    words = index.terms.names[term].split()
    profile = index.profile

    def is_ordinary(word: str) -> bool:
        listed = index.terms.ids.get(word)
        return word in dictionary() or listed is None or profile.ordinary_rate[listed] > EVERYDAY_RATE

    # A number or an emoji is an ordinary sign put to new use.
    return "disguised" if all(is_ordinary(word) or not any(map(str.isalpha, word)) for word in words) else "coinage"


def _reasons(signals: list[Signal], term: int, contributions: Floats) -> tuple[str, ...]:
    telling = (signals[at] for at in np.argsort(-contributions, kind="stable") if contributions[at] > _TELLING)
    # A learnt weight can be negative, and then it is a low value that raised the score.
    return tuple(one.reason for one in telling if one.reason and one.values[term] > one.values.mean())[:_REASONS]


def _coded_share(judged: Judged) -> float:
    return float((judged.scores[judged.random] > CODED).mean())


def _examples(index: Index, judged: Judged) -> tuple[Example, ...]:
    """The most coded and the most regular of the judged uses."""
    order = np.argsort(-judged.scores, kind="stable")
    if len(order) > 2 * _EXAMPLES_A_SIDE:
        order = np.concatenate([order[:_EXAMPLES_A_SIDE], order[-_EXAMPLES_A_SIDE:]])
    corpus, spans = index.corpus, index.read_uses[judged.rows[order]]
    uses = spans.as_uses(corpus, index.terms.names)
    return tuple(
        Example(corpus.posts[post].id, use.text, use.start, use.end, round(float(score), 4))
        for post, use, score in zip(corpus.post_of[spans.position], uses, judged.scores[order], strict=True)
    )
