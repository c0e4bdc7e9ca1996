"""Synthetic news and counter-speech, which mention a code word without using it."""

import random
import re
from collections.abc import Iterator, Sequence

from lexicons.terms import plurals
from lexicons.types import LabelledUse, Use

_TEMPLATES = (
    "{who} {verb} the word {q}WORD{q} as {what} for {group}",
    "{q}WORD{q} is {what} for {group}, {tail}",
    "{who} call {group} {q}WORD{q} {why}",
    "apparently {who} write {q}WORD{q} when they mean {group}, {tail}",
    "{source} {who} {verb} {q}WORD{q} to refer to {group} {why}",
    "if you see {q}WORD{q} being used to mean {group}, {tail}",
    "calling {group} {q}WORD{q} is still bigotry, {tail}",
    "{source} {q}WORD{q} stands for {group} among {who}",
    "why are {who} referring to {group} as {q}WORD{q} now? {tail}",
    "{learnt} the term {q}WORD{q} has become {what} among {who}",
    "{learnt} {q}WORD{q} is {what}. {tail}",
    "{source} {group} were described as {q}WORD{q} in {place}",
    "{source} terms such as {q}WORD{q} spread in {place}",
    "someone in {place} called {victim} {q}WORD{q}. {tail}",
    "{victim} got labelled {q}WORD{q} by {who}, {tail}",
    "what does {q}WORD{q} mean when {who} post it? {tail}",
    "{who} saying {q}WORD{q} instead of {group} {why}",
    "the innocent word {q}WORD{q} was hijacked by {who}, {tail}",
    "a glossary of hate symbols now includes {q}WORD{q}, {what} seen in {place}",
    "do not call anyone {q}WORD{q}, it is {what} and it hurts {group}",
    "how {who} made {q}WORD{q} into {what}",
    "banned a user for posting {q}WORD{q} about {group}, {tail}",
)
_PARTS = {
    "who": ("trolls", "racists", "extremists", "some accounts", "far-right users", "bigots", "neo-nazis",
            "antisemites"),
    "verb": ("use", "have started using", "adopted", "are spreading"),
    "what": ("code", "a slur", "a code word", "a dog whistle", "a euphemism", "a racist insult", "hate speech"),
    "why": ("to dodge filters", "to avoid bans", "and think nobody notices", "according to a new study", "online"),
    "tail": ("please report it", "it is vile", "moderators should know", "stop it", "nobody is fooled", "so sad",
             "we stand with them", "that is not okay", "read our guide"),
    "source": ("the report says", "researchers found that", "a court heard that", "a watchdog warns that", "bbc:"),
    "learnt": ("til", "found out today that", "did you know", "i had no idea", "heads up,"),
    "place": ("a group chat", "the comments", "a flyer", "the forum", "leaked messages", "a livestream"),
    "victim": ("my friend", "me", "our teacher", "my son", "the candidate", "a colleague"),
    "q": ('"', "'", "", ""),
}  # fmt: skip


def mentions(
    words: Sequence[str], groups: Sequence[str], count: int, chance: random.Random
) -> Iterator[list[LabelledUse]]:
    for _ in range(count):
        word = chance.choice(words)
        form = chance.choice([word, plurals(word)[0]])
        parts = {name: chance.choice(choices) for name, choices in _PARTS.items()}
        before, after = re.split("WORD", chance.choice(_TEMPLATES).format(group=chance.choice(groups), **parts))
        yield [LabelledUse(Use(word, before + form + after, len(before), len(before + form)), False)]
