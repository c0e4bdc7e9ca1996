"""Zeeschuimer's captures, and 4CAT's NDJSON of them. X and the Mastodon-like sites have their own modules."""

from codewords.reading.cleaning import as_text
from codewords.reading.fields import Record, first
from codewords.reading.platforms.base import Found, Platform, every, without

# Where TikTok, its comments, Douyin, Instagram, Threads, Gab, LinkedIn, 9GAG and Imgur keep each part.
_TEXT = ("desc", "caption.text", "text", "c", "commentary.text.text", "content", "title", "description")
_ID = ("cid", "code", "shortcode", "i", "id", "aweme_id")
_AUTHOR = (
    *("author.uniqueId", "author.unique_id", "user.unique_id", "user.username", "owner.username", "author_info.un"),
    *("creator.username", "account.username", "actor.name.text", "author.nickname", "user.nickname", "author"),
)
_TIME = ("createTime", "create_time", "taken_at", "taken_at_timestamp", "ca", "created_at", "creationTs")


def _open(envelope: Record) -> Found:
    """The capture as 4CAT stores it. The envelope's `id` is a row number, and its times are those of collection."""
    rest = without(envelope, "data", "id")
    return [{**rest, **envelope["data"], "__import_meta": rest}]


def _read(item: Record) -> Found:
    captions = first(item, "edge_media_to_caption.edges")
    text = first(captions[0], "node.text") if captions else first(item, *_TEXT)
    return as_text(text), first(item, *_ID), first(item, *_AUTHOR), first(item, *_TIME)


PLATFORMS = (
    Platform("Zeeschuimer", lambda keys: "__import_meta" in keys or every(keys, "desc createTime"), _read, _TEXT),
    Platform("Zeeschuimer envelope", lambda keys: every(keys, "source_platform data"), _open),
)
