"""Links, addresses, handles and forum names. A word inside one is a name for a place or person, not a use."""

import re

# A bare domain is only trusted with an ending that is not also a word: "this.is" and "see.me" are missed spaces.
_DOMAIN_ENDINGS = r"com|org|net|edu|gov|io|ly|co\.uk|org\.uk|com\.au"
_PATH = r"[^\s<>\[\]\"“”]"

# Each alternative starts at the first character of a token and never backtracks, so an endless token costs one pass.
_NONWORD = re.compile(
    rf"""
      (?<![a-z0-9])(?:(?:https?|ftp)://|www\.){_PATH}++
    | (?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)++
    | (?<![\w@])@\w++(?:@[\w-]++)?(?:\.[a-z0-9][\w-]*+)*+
    | (?<![\w/])/?[ru]/\w[\w-]++
    | (?<![\w.-])(?:[a-z0-9-]++\.){{1,6}}(?:(?:{_DOMAIN_ENDINGS})(?![\w-])(?:/{_PATH}*+)?|[a-z]{{2,6}}+/{_PATH}++)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SIGN = re.compile(r"[/@]|\.[A-Za-z]")


def nonword_spans(text: str) -> list[tuple[int, int]]:
    """Where the links, addresses, handles and forum names are, in text order."""
    return [match.span() for match in _NONWORD.finditer(text)] if _SIGN.search(text) else []


def blank_nonwords(text: str) -> str:
    """`text` with each link, address, handle and forum name overwritten by spaces, so that offsets still hold."""
    return _NONWORD.sub(lambda match: " " * len(match[0]), text) if _SIGN.search(text) else text
