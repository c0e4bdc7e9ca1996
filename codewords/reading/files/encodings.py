"""Finding a file's encoding. Everything after this module sees UTF-8."""

import codecs
import re
from collections.abc import Iterable, Iterator

from codewords.reading.counts import Counts, Unreadable
from codewords.reading.files.streams import CHUNK_BYTES, Stream

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
# What Excel's CSV is in Western Europe and the Americas, on a Mac, under DOS, and in Central Europe. Ties go first.
_LATIN = ("cp1252", "mac_roman", "cp850", "cp1250")
_OTHER_SCRIPTS = ["cp1251", "koi8_r", "cp1253", "cp1255", "cp1256", "cp874", "cp932", "gb18030", "big5", "cp949"]
# What a wrong Latin code page leaves: a hole, a symbol against a letter, or a capital after a small letter.
_SYMBOL = r"[\ufffd‚ƒ†‡ˆ‰˜¢¤¥¦§¨¬¯±³¶¸¹¼½¾÷ˇ˘˙˚˛˝∂-≥◊─-▓]"
_ODD = re.compile(rf"\ufffd|{_SYMBOL}[a-zA-Z]|[a-zA-Z]{_SYMBOL}|[a-z][À-ÞŒŠŽŸ]|[a-z][„“”‹›•™£¿¡][a-z]")
# Control codes make a tenth of random bytes, and next to none of a text.
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_BINARY_SHARE = 0.05


def _as_cp1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


STRAY_BYTES = "codewords.cp1252"
"""An error handler for a file that looked like UTF-8: bytes that are not are most often from a Windows program."""
codecs.register_error(STRAY_BYTES, _as_cp1252)


def as_utf8(stream: Stream, given: str | None, counts: Counts) -> tuple[Stream, str]:
    """The stream as UTF-8 without a byte-order mark, and the encoding that it had."""
    head = stream.peek(CHUNK_BYTES)
    certain = given or next((name for mark, name in _MARKS.items() if head.startswith(mark)), None) or _unicode(head)
    if certain is None:
        _refuse_binary(head, stream.name)
    encoding = certain or _code_page(head)
    if certain is None:
        counts.warn(f"{stream.name} is not UTF-8, and was read as {encoding}. If letters look wrong, give --encoding.")
    if codecs.lookup(encoding).name not in ("utf-8", "utf-8-sig"):
        stream = Stream(stream.name, _recoded(stream, encoding, stream.name, counts), parent=stream)
    while stream.peek(3) == codecs.BOM_UTF8:
        stream.read(3)
    _refuse_binary(stream.peek(CHUNK_BYTES), stream.name)
    return stream, encoding


def _unicode(head: bytes) -> str | None:
    """UTF-16 shows in the zero half of each ASCII character; UTF-8 in sequences that are rarely valid by chance."""
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > max(1, len(head) // 16, 8 * min(even, odd)):
        return "utf-16-be" if even > odd else "utf-16-le"
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(head, final=len(head) < CHUNK_BYTES)
    invalid = text.count("\ufffd") - head.count("\ufffd".encode())
    valid = len(text) - len(text.encode("ascii", "ignore")) - invalid
    return "utf-8" if invalid <= valid else None


def _code_page(head: bytes) -> str:
    # In Latin scripts, letters outside ASCII stand alone or in pairs. In others they make whole words.
    runs = [len(run) for run in re.findall(rb"[\x80-\xff]+", head)]
    if 2 * sum(run for run in runs if run > 2) > sum(runs):
        from charset_normalizer import from_bytes

        sample = b"\n".join(line for line in head.splitlines()[:2000] if not line.isascii())
        if guess := from_bytes(sample, cp_isolation=_OTHER_SCRIPTS).best():
            return guess.encoding
    return min(_LATIN, key=lambda encoding: len(_ODD.findall(head.decode(encoding, "replace"))))


def _refuse_binary(head: bytes, name: str) -> None:
    if len(_CONTROL.findall(head[:8192])) > max(4, _BINARY_SHARE * len(head[:8192])):
        raise Unreadable(
            f"{name} is not text, or any other format that can be read. Export the posts as CSV or JSON; "
            "if it is text, give --encoding."
        )


def _recoded(chunks: Iterable[bytes], encoding: str, name: str, counts: Counts) -> Iterator[bytes]:
    try:
        for text in codecs.iterdecode(chunks, encoding, "replace"):
            if "\ufffd" in text:
                counts.warn(f"{name} has characters that are not {encoding}. If letters look wrong, give --encoding.")
            yield text.encode(errors="replace")
    except UnicodeError as error:
        raise Unreadable(f"{name} is not {encoding}: {error}. Give another --encoding.") from error
