"""Bluesky: Jetstream events, and the API's feeds, searches, threads and repository listings."""

from codewords.reading.counts import Skip
from codewords.reading.fields import Record, first
from codewords.reading.platforms.base import Found, Platform, every, some

_POST = "app.bsky.feed.post"


def _read_event(event: Record) -> Found:
    commit = event.get("commit") or {}
    if commit.get("collection") != _POST or not commit.get("record"):
        return Skip.NOTICE
    uri = f"at://{event['did']}/{_POST}/{commit['rkey']}"
    return first(commit, "record.text"), uri, event["did"], first(commit, "record.createdAt")


def _read_view(view: Record) -> Found:
    if isinstance(post := first(view, "value.post"), dict):
        return [post]
    record = first(view, "record", "value")
    author = first(view, "author.handle", "author.did") or view["uri"].removeprefix("at://").partition("/")[0]
    if repost := first(view, "reason.by"):
        id = first(view, "reason.uri", "uri")
        return first(record, "text"), id, first(repost, "handle", "did"), first(view, "reason.indexedAt")
    return first(record, "text"), view["uri"], author, first(record, "createdAt", "created_at")


def _read_item(item: Record) -> Found:
    """An item of a feed, whose `reply` is only context; or a node of a thread, whose parents and replies are posts."""
    post = item["post"]
    if not isinstance(post, dict):
        return [{"text": post}]
    around = [item.get("parent"), {**post, "reason": item.get("reason")}, *(item.get("replies") or [])]
    return [node for node in around if node]


PLATFORMS = (
    Platform("Bluesky Jetstream", lambda keys: every(keys, "did time_us"), _read_event, ("commit.record.text",)),
    Platform(
        "Bluesky",
        lambda keys: "uri" in keys and some(keys, "record value") and some(keys, "cid author depth"),
        _read_view,
        ("record.text",),
    ),
    Platform(
        "Bluesky item",
        lambda keys: (
            "post" in keys
            and keys
            <= {"$type", "post", "reply", "reason", "feedContext", "reqId", "parent", "replies", "threadContext"}
        ),
        _read_item,
    ),
    Platform("Bluesky gap", lambda keys: "uri" in keys and some(keys, "notFound blocked"), lambda _: Skip.DELETED),
)
