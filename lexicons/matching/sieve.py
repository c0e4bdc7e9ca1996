"""Which terms might each text of a batch hold? Errs only towards yes.

The batch becomes one string of bytes, a byte a character, in which every spelling of a word looks the same: `g00gle`,
`GOOOGLE` and `google` all read `gogie`. One Aho-Corasick pass then looks for all terms, with no Python loop.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from ahocorasick_rs import BytesAhoCorasick, Implementation
from numpy.typing import NDArray

from lexicons.matching.folding import LETTER, fold_plainly

# What may be typed in a letter's place.
STAND_INS = {"a": "4@", "b": "8", "e": "3€", "g": "9", "i": "1!|", "l": "1!|£", "o": "0", "s": "5$", "t": "7", "y": "¥"}

_Codes = NDArray[np.uint8]
_LETTER_FOR = {char: letter.replace("l", "i") for letter, chars in STAND_INS.items() for char in letter + chars}
# Signs that are letters in one place and punctuation in another. Their codes are 1 to 7, in this order.
_SIGNS = "!|@$¥€£"
_SIGN_LETTERS = np.frombuffer(b" " + "".join(_LETTER_FOR[sign] for sign in _SIGNS).encode(), np.uint8)
_UNSEEN, _INVISIBLE, _SEVERAL, _END, _SPACE = 0, 8, 9, ord("\n"), ord(" ")
# Other letters and symbols share these codes. Two that collide only cost a closer look.
_OTHER_LETTERS, _OTHER_SYMBOLS = range(128, 160), range(160, 256)
_LETTER_CODES = {*b"abcdefghijklmnopqrstuvwxyz0123456789", *_OTHER_LETTERS}
_IS_LETTER = np.array([code in _LETTER_CODES for code in range(256)])
_WORDS_ONLY = bytes(code if code in _LETTER_CODES or code == _END else _SPACE for code in range(256))
_HASHTAG = re.compile(rb"#[a-z0-9_\x80-\x9f]+")
_CODES = np.zeros(0x110000, np.uint8)
# Beyond this many keys the fastest automaton takes more memory and time to build than it is worth.
_MOST_KEYS_FOR_DFA = 20_000


@dataclass(frozen=True)
class Keys:
    """Every use of a term holds one of these. In `words`, a space at either end asks for a word edge there."""

    words: Sequence[str] = ()
    symbols: Sequence[str] = ()


class Sieve:
    def __init__(self, keys: Sequence[Keys]) -> None:
        words = [(_key(key).translate(_WORDS_ONLY), n) for n, term in enumerate(keys) for key in term.words]
        self._words = _Automaton(words)
        self._in_hashtags = _Automaton((key.replace(b" ", b""), n) for key, n in words)
        symbols = [(_key(key).replace(b" ", b""), n) for n, term in enumerate(keys) for key in term.symbols]
        self._symbols = _Automaton(symbols, stretchable=False)

    def suspects(self, texts: Sequence[str]) -> list[tuple[int, int]]:
        """Pairs of a text's index and a term's index, in order."""
        lines = _as_lines(texts)
        codes = np.frombuffer(lines, np.uint8)
        ends = np.flatnonzero(codes == _END)
        pairs = set(self._words.search(lines.translate(_WORDS_ONLY)))
        pairs.update(self._with_signs_as_letters(codes, ends))
        if tags := list(_HASHTAG.finditer(lines)):
            text_of = ends.searchsorted([tag.start() for tag in tags]).tolist()
            bodies = b"\n".join([tag[0] for tag in tags]).replace(b"_", b"")
            pairs.update((text_of[tag], term) for tag, term in self._in_hashtags.search(bodies))
        if self._symbols.terms:
            pairs.update(self._symbols.search(lines.translate(None, b" ")))
        return sorted(pairs)

    def _with_signs_as_letters(self, codes: _Codes, ends: NDArray[np.intp]) -> Iterator[tuple[int, int]]:
        """Read again the few texts in which a sign touches letters: `b!ng`, `y@hoo`, `$kype`."""
        at = np.flatnonzero(codes <= len(_SIGNS))
        sign, before, after = codes[at], codes[at - 1], codes[at + 1]
        left = _IS_LETTER[before] | ((before == sign) & _IS_LETTER[codes[at - 2]])
        right = _IS_LETTER[after] | ((after == sign) & _IS_LETTER[codes[at + 2]])
        at = at[np.where(sign <= 2, left & right, np.where(sign == 3, left, left | right))]
        if at.size:
            codes = codes.copy()
            codes[at] = _SIGN_LETTERS[codes[at]]
            texts = np.unique(ends.searchsorted(at)).tolist()
            lines = b"".join([codes[ends[text - 1] + 1 if text else 0 : ends[text] + 1].tobytes() for text in texts])
            for line, term in self._words.search(lines.translate(_WORDS_ONLY)):
                yield texts[line], term


class _Automaton:
    """Where keys are `stretchable`, it searches with each run of one code cut to a single code."""

    def __init__(self, keys: Iterable[tuple[bytes, int]], *, stretchable: bool = True) -> None:
        terms: dict[bytes, set[int]] = {}
        fewest: dict[bytes, int] = {}
        for whole, term in keys:
            key = _squeeze(whole)[0] if stretchable else whole
            terms.setdefault(key, set()).add(term)
            fewest[key] = min(fewest.get(key, len(whole)), len(whole.replace(b" ", b"")))
        self.terms, self._stretchable = list(terms.values()), stretchable
        self._shapes = np.array([(key.startswith(b" "), key.endswith(b" "), fewest[key]) for key in terms], np.intp)
        kind = Implementation.DFA if len(terms) <= _MOST_KEYS_FOR_DFA else Implementation.ContiguousNFA
        self._automaton = BytesAhoCorasick(list(terms), implementation=kind)

    def search(self, lines: bytes) -> list[tuple[int, int]]:
        """Pairs of a line's index and the index of a term that has a key in it."""
        searched, origins = _squeeze(lines) if self._stretchable else (lines, None)
        hits = self._automaton.find_matches_as_indexes(searched, overlapping=True)
        if not hits:
            return []
        keys, starts, ends = np.fromiter(chain.from_iterable(hits), np.intp).reshape(-1, 3).T
        if origins is not None:
            # A letter may be stretched but not dropped, or the term `inn` would make a suspect of every "in".
            opens, closes, fewest = self._shapes[keys].T
            long_enough = origins[ends - closes] - origins[starts + opens] >= fewest
            keys, starts = keys[long_enough | (fewest == 0)], starts[long_enough | (fewest == 0)]
        numbers = np.flatnonzero(np.frombuffer(searched, np.uint8) == _END).searchsorted(starts).tolist()
        return [(line, term) for line, key in set(zip(numbers, keys.tolist(), strict=True)) for term in self.terms[key]]


def _as_lines(texts: Sequence[str]) -> bytes:
    """A line of codes for each text, with a space at both ends."""
    lines = _encode(texts)
    if _SEVERAL in lines:
        # A ligature or the like has no single code, so its text is folded first.
        codes, parts = np.frombuffer(lines, np.uint8), lines.split(b"\n")
        marked = np.unique(np.flatnonzero(codes == _END).searchsorted(np.flatnonzero(codes == _SEVERAL))).tolist()
        for at, line in zip(marked, _encode([fold_plainly(texts[at]) for at in marked]).split(b"\n"), strict=False):
            parts[at] = line
        lines = b"\n".join(parts)
    return lines.replace(bytes([_INVISIBLE]), b"")


def _encode(texts: Sequence[str]) -> bytes:
    joined = "   ".join(["", *texts, ""])[2:]
    if joined.isascii():
        codes = np.frombuffer(bytearray(joined, "ascii").translate(_ASCII_CODES), np.uint8)
    else:
        points = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32)
        codes = _CODES.take(points)
        if not codes.all():
            for point in np.unique(points[codes == _UNSEEN]).tolist():
                _CODES[point] = _code(chr(point))
            codes = _CODES.take(points)
    codes[np.cumsum(np.fromiter(map(len, texts), np.intp, len(texts)) + 3) - 1] = _END
    return codes.tobytes()


def _key(folded: str) -> bytes:
    return bytes(map(_code_of_folded, folded))


def _code(char: str) -> int:
    folded = fold_plainly(char)
    return _code_of_folded(folded) if len(folded) == 1 else _SEVERAL if folded else _INVISIBLE


def _code_of_folded(char: str) -> int:
    if char in _SIGNS:
        return _SIGNS.index(char) + 1
    if char.isspace():
        return _SPACE
    if char.isascii() and char.isprintable():
        return ord(_LETTER_FOR.get(char, char))
    shared = _OTHER_LETTERS if re.match(LETTER, char) else _OTHER_SYMBOLS
    return shared[ord(char) % len(shared)]


def _squeeze(lines: bytes) -> tuple[bytes, NDArray[np.intp]]:
    """Each run of one code as a single code; and where each run starts, and the last one ends."""
    codes = np.frombuffer(lines, np.uint8)
    edges = np.ones(len(codes) + 1, bool)
    np.not_equal(codes[1:], codes[:-1], out=edges[1:-1])
    origins = np.flatnonzero(edges)
    return codes.take(origins[:-1]).tobytes(), origins


_ASCII_CODES = bytes(_code(chr(point)) for point in range(128)).ljust(256)
