"""An invented forum about smoking, with code words of every form in it. No detector has learnt its domain."""

import json
import random
from datetime import UTC, datetime, timedelta

SEED = "penguin"
FORMS = ("lettuce", "zorblat", "garden hose", "#greenfriday", "710", "🔌")
OVERT = ("marijuana", "cannabis")
RARE = "biscuit"
# Coded from `SHIFT` on: one is new then, and one was regular before.
NEW, SHIFTED = "flurbo", "kettle"
SHIFT = datetime(2020, 7, 1, tzinfo=UTC)
# Each stands in the seed's slots hundreds of times, but in one voice, or in no use of a word.
COPIED, ONE_AUTHOR, IN_LINKS = "walrus", "trumpet", "igloo"

_WHO = ("i", "we", "they", "she", "he", "my brother", "my neighbour", "our friend", "her cousin", "his boss")
_WHEN = ("today", "again", "last night", "this morning", "on sunday", "after work", "before class", "at noon", "twice")
_SENSES = {
    "smoking": (
        "smoked|rolled|vaped|lit|inhaled|scored|puffed",
        "some potent|a gram of|an ounce of|more dank|a joint of|a bong of",
        "and got high|and felt stoned|from a dealer|until totally baked|and was giggling",
        "",
    ),
    "food": (
        "cooked|ate|baked|served|chopped|tasted|boiled",
        "a fresh|the delicious|a plate of|a slice of|the warm|a salty",
        "for dinner|with butter|in the kitchen|for lunch|at the cafe",
        "carrot potato onion cheese bread tomato apple pasta bean mushroom sausage cabbage",
    ),
    "things": (
        "fixed|borrowed|cleaned|broke|repaired|dropped|sold",
        "the old|a rusty|a cheap|the heavy|a metal|the spare",
        "in the garage|at the shop|in the shed|with a friend|on the bench",
        "hammer ladder bicycle wrench lamp chair drill bucket shovel radio clock saw",
    ),
    "animals": (
        "fed|walked|adopted|petted|chased|rescued|watched",
        "a tiny|the cute|a stray|the sleepy|a young|the fluffy",
        "at the farm|in the park|near the barn|at the zoo|by the river",
        "puppy kitten rabbit horse goat duck sheep pony lamb goose donkey turtle",
    ),
}


def nouns_of(sense):
    return _SENSES[sense][-1].split()


def invented_posts():
    chance, posts = random.Random(0), []

    def sentence(sense, word):
        verb, before, after = (chance.choice(part.split("|")) for part in _SENSES[sense][:3])
        return f"{chance.choice(_WHO)} {verb} {before} {word} {after} {chance.choice(_WHEN)}"

    def add(text, days=(-180, 180), author=None):
        time = SHIFT + timedelta(days=chance.uniform(*days))
        author = author or f"user{chance.randrange(2000)}"
        posts.append({"id": str(len(posts)), "text": text, "author": author, "created_at": time.isoformat()})

    def write(sense, word, count, **details):
        for _ in range(count):
            add(sentence(sense, word), **details)

    for sense in _SENSES:
        for noun in nouns_of(sense):
            write(sense, noun, 40)
    for word in (SEED, *FORMS, *OVERT):
        write("smoking", word, 40)
    write("animals", SEED, 25)
    write("food", "lettuce", 25)
    write("smoking", RARE, 10)
    write("food", RARE, 100)
    write("things", SHIFTED, 40, days=(-180, -1))
    for word in (NEW, SHIFTED):
        write("smoking", word, 30, days=(1, 180))
    write("smoking", ONE_AUTHOR, 200, author="prolific")
    copied = sentence("smoking", COPIED)
    for number in range(200):
        add(chance.choice([copied, f"RT @fan{number}: {copied}", f"{copied.upper()}!! https://t.example/{number}"]))
        add(sentence("smoking", chance.choice([f"r/{IN_LINKS}", f"@{IN_LINKS}", f"https://{IN_LINKS}.example/a"])))
    chance.shuffle(posts)
    return posts


def write_posts(path, posts):
    path.write_text("".join(json.dumps(post) + "\n" for post in posts), encoding="utf-8")
    return path
