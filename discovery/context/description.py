"""What a report says of a ranked term: its spelling, kind, likely meaning, reasons and examples."""

from collections import Counter

import numpy as np

from discovery.context.corpus import Flags, Floats, Ints
from discovery.context.index import Index
from discovery.context.judging import Judged
from discovery.context.likeness import OVERT
from discovery.context.needs import CODED
from discovery.context.profile import EVERYDAY_RATE, HALF_BELIEF_USES
from discovery.context.signals import Signal
from discovery.context.slots import unit
from discovery.context.tokens import token_spans
from discovery.results import Example
from lexicons.terms import normalise
from lexicons.wordlists import dictionary

_MEANINGS = 3
# Below this cosine, a word fills a term's slots no better than any noun does.
_FILLS_THE_SLOTS = 0.15
_SPELLINGS_COMPARED = 12
_REASONS = 3
# A signal is given as a reason when it adds this much to the score.
_TELLING = 0.7
_EXAMPLES_A_SIDE = 8


def spelling(index: Index, term: int) -> str:
    """The base form. A phrase keeps the hyphens and inner plurals that most of its uses have."""
    name = index.terms.names[term]
    if " " not in name:
        return name
    uses = index.terms.uses_of(term)[:_SPELLINGS_COMPARED].as_uses(index.corpus, index.terms.names)
    heads = Counter(use.form[: token_spans(use.form)[-1][0]].lower() for use in uses if token_spans(use.form))
    written = normalise(max(heads, key=heads.__getitem__, default="") + name.rpartition(" ")[2])
    same_words = len(token_spans(written)) == index.terms.lengths[term]
    return written if same_words and not {"*", "_", "/", "@"} & set(written) else name


def fillers(index: Index, term: int, slots: Floats, coded_words: Flags) -> Ints:
    """The plain nouns that stand most where `slots` points: what the term may stand for."""
    counts = index.terms.counts
    filling = index.slot_directions @ unit(slots) * counts / (counts + HALF_BELIEF_USES)
    own_words = [index.terms.ids[word] for word in index.terms.names[term].split() if word in index.terms.ids]
    filling[own_words] = 0
    filling[coded_words | ~index.plain_nouns] = 0
    best = np.argsort(-filling, kind="stable")[:_MEANINGS]
    return best[filling[best] > _FILLS_THE_SLOTS]


def kind(index: Index, term: int, overtness: float) -> str:
    words = index.terms.names[term].split()
    profile = index.profile

    def is_ordinary(word: str) -> bool:
        listed = index.terms.ids.get(word)
        return word in dictionary() or listed is None or profile.ordinary_rate[listed] > EVERYDAY_RATE

    if overtness > OVERT:
        return "overt"
    # A number or an emoji is an ordinary sign put to new use.
    return "disguised" if all(is_ordinary(word) or not any(map(str.isalpha, word)) for word in words) else "coinage"


def reasons(signals: list[Signal], term: int, contributions: Floats) -> tuple[str, ...]:
    telling = (signals[at] for at in np.argsort(-contributions, kind="stable") if contributions[at] > _TELLING)
    # A learnt weight can be negative, and then it is a low value that raised the score.
    return tuple(one.reason for one in telling if one.reason and one.values[term] > one.values.mean())[:_REASONS]


def coded_share(judged: Judged) -> float:
    return float((judged.scores[judged.random] > CODED).mean())


def examples(index: Index, judged: Judged) -> tuple[Example, ...]:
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
