"""Reddit: the Pushshift and Arctic Shift dumps, the API's listings and threads, and tables made from them."""

from codewords.reading.cleaning import as_text, decode_entities, titled
from codewords.reading.counts import Skip
from codewords.reading.fields import Record
from codewords.reading.platforms.base import Found, Platform, some, without

GONE = ("[deleted]", "[removed]", "[ Removed by Reddit ]")


def _read(post: Record) -> Found:
    if isinstance(replies := post.get("replies"), dict | list) and replies:
        return [without(post, "replies"), replies]
    text = post.get("body") or post.get("selftext")
    if text in GONE:
        text = None
        if not post.get("title"):
            return Skip.DELETED
    if title := post.get("title"):
        text = titled(as_text(title), as_text(text))
    author = post.get("author")
    return (
        decode_entities(text) if isinstance(text, str) else text,
        post.get("id"),
        None if author == "[deleted]" else author,
        post.get("created_utc") or post.get("created") or post.get("date") or post.get("timestamp"),
    )


def _read_thing(thing: Record) -> Found:
    if thing["kind"] == "Listing":
        return [thing["data"]["children"]]
    return Skip.NOTICE if thing["kind"] == "more" else [thing["data"]]


PLATFORMS = (
    Platform(
        "Reddit",
        lambda keys: (
            "text" not in keys
            and (
                ("selftext" in keys and "title" in keys)
                or (some(keys, "body selftext") and some(keys, "created_utc link_id subreddit_id"))
                or ("body" in keys and keys >= {"subreddit", "permalink"})
                or keys >= {"title", "subreddit", "created_utc", "num_comments"}
            )
        ),
        _read,
        ("title", "selftext", "body"),
    ),
    Platform("Reddit listing", lambda keys: keys == {"kind", "data"}, _read_thing),
)
