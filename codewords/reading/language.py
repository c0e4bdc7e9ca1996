"""A rough check that posts are English.

Nearly every English sentence holds one of a few dozen small words, and sentences in other languages hardly ever do.
That is too crude for one post, but enough for a majority of some hundreds.
"""

import re
from collections.abc import Iterable

# Left out, because other languages use them too: a, i, in, is, to, on, no, me, so, was, do, an, am, die, of, for, at.
_ENGLISH = frozenset(
    re.findall(
        r"\w+",
        """the and you that it this with are have not be they but my your what all just like if or from he she his we
        about can will would there their them who how when why out up get been has had were our some more than then
        by its one don people because these those into only should now new after""",
    )
)
# Shorter posts often have none of those words.
_WORDS_TO_JUDGE = 6
_NOT_PROSE = re.compile(r"https?://\S+|[@#]\w+")
_WORD = re.compile(r"[^\W\d_]+")
_LAST_LATIN_LETTER = "\u024f"


def mostly_not_english(texts: Iterable[str]) -> bool:
    verdicts = [_is_english(text) for text in texts]
    return verdicts.count(False) > verdicts.count(True) + verdicts.count(None) / 2


def _is_english(text: str) -> bool | None:
    words = _WORD.findall(_NOT_PROSE.sub(" ", text).lower())
    letters = "".join(words)
    if 2 * sum(letter > _LAST_LATIN_LETTER for letter in letters) > len(letters):
        return False
    if not _ENGLISH.isdisjoint(words):
        return True
    return False if len(words) >= _WORDS_TO_JUDGE else None
