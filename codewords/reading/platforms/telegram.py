"""Telegram Desktop's JSON export, of one chat or a whole account."""

from typing import Any

from codewords.reading.counts import Skip
from codewords.reading.fields import Record, first
from codewords.reading.platforms.base import ExportFiles, Found, Platform, every, some

FILES = ExportFiles(posts=r"result\.json", rest=r"(?:chats|files|lists|contacts|stickers|stories|profile_pictures)/.*")


def _read_account(export: Record) -> Found:
    return [*(first(export, "chats.list") or []), *(first(export, "left_chats.list") or [])]


def _read_chat(chat: Record) -> Found:
    about = {"chat": chat.get("name"), "chat_id": chat.get("id"), "chat_type": chat["type"]}
    return [about | message if isinstance(message, dict) else message for message in chat["messages"]]


def _read_message(message: Record) -> Found:
    if message["type"] != "message":
        return Skip.NOTICE
    text = _text(message.get("text") or message.get("rich_message"))
    # `date` is local time. Exports before 2022 have nothing else.
    return text, message.get("id"), first(message, "from", "from_id"), first(message, "date_unixtime", "date")


def _text(node: Any) -> str:
    """Formatting splits a text into runs, even inside a word. A rich message nests such texts in blocks."""
    if isinstance(node, list):
        return "".join(map(_text, node))
    if not isinstance(node, dict):
        return node if isinstance(node, str) else ""
    if "text" in node:
        return _text(node["text"])
    blocks = (block for inner in node.values() for block in (inner if isinstance(inner, list) else [inner]))
    return "\n".join(filter(None, (_text(block) for block in blocks if isinstance(block, dict))))


PLATFORMS = (
    Platform(
        "Telegram",
        lambda keys: (
            every(keys, "id type")
            and (
                some(keys, "date_unixtime text_entities chat_type")
                or (every(keys, "date text") and some(keys, "from_id actor_id"))
            )
        ),
        _read_message,
        ("text",),
    ),
    Platform(
        "Telegram chat",
        lambda keys: keys <= {"name", "type", "id", "messages"} and every(keys, "type messages"),
        _read_chat,
    ),
    Platform(
        "Telegram account",
        lambda keys: some(keys, "personal_information left_chats frequent_contacts") or every(keys, "about chats"),
        _read_account,
    ),
)
