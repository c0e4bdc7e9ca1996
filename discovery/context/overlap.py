"""One row for one expression: `car salesman`, and not also `salesman` and `dirty car salesman`."""

import numpy as np

from discovery.context.corpus import Flags, Floats, Ints
from discovery.context.index import Index
from discovery.context.terms import Terms

# A term with this share of its uses inside one longer phrase is a piece of that phrase.
_PIECE_SHARE = 0.7
# A term with this share of its uses on words that are already listed adds nothing.
_COVERED_SHARE = 0.5


def distinct_best(index: Index, scores: Floats, taken: Flags, count: int) -> Ints:
    """The `count` best terms that are no piece of a phrase, and lie neither on `taken` tokens nor on a better term."""
    terms, taken = index.terms, taken.copy()
    pieces = _pieces(terms)
    best: list[int] = []
    for term in np.argsort(-scores, kind="stable").tolist():
        if len(best) == count:
            break
        if not pieces[term] and (uses := terms.uses_of(term)).touch(taken).mean() <= _COVERED_SHARE:
            best.append(term)
            taken[uses.tokens()[1]] = True
    return np.array(best, np.int64)


def borrowed_uses(index: Index, best: Ints, taken: Flags) -> Flags:
    """The `Index.read_uses` of `best` terms that lie on `taken` tokens or a better term, as `car` in `car salesman`."""
    uses, taken = index.read_uses, taken.copy()
    borrowed = np.zeros(len(uses), bool)
    for term in best.tolist():
        rows = slice(*np.searchsorted(uses.owner, [term, term + 1]))
        borrowed[rows] = uses[rows].touch(taken)
        taken[index.terms.uses_of(term).tokens()[1]] = True
    return borrowed


def _pieces(terms: Terms) -> Flags:
    pieces = np.zeros(len(terms.names), bool)
    for phrase in np.flatnonzero(terms.lengths > 1).tolist():
        words = terms.names[phrase].split()
        parts = (" ".join(words[start:end]) for end in range(len(words) + 1) for start in range(end))
        for part in {terms.ids[name] for name in parts if name in terms.ids} - {phrase}:
            pieces[part] |= terms.counts[phrase] >= _PIECE_SHARE * terms.counts[part]
    return pieces
