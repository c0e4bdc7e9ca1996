"""What the last stage teaches: meanings, stances, more kinds of forum, and that a group's own name hides nothing."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from codewords.jobs.detect.control import plain_noun_uses
from detection.layers import layer_key
from detection.tuning import Lesson
from lexicons.languages import ENGLISH
from lexicons.types import Use
from lexicons.wordlists import DRUGS
from scripts.default_model import constructed, labelled
from scripts.default_model.curriculum import WHISTLE_WEIGHT, some
from scripts.default_model.senses import Sense, dictionary_senses
from scripts.default_model.sources import Sources, crop, is_held_out, read_rows
from scripts.default_model.stages import MENTIONED_TASK, TARGETS, VEILED_TASK

# Characters before and after a use. They vary, so that no one cut is learnt.
_REACHES = (45, 35), (60, 50), (80, 60)
_REACH = _REACHES[1]
# Whether a phrase is a dog whistle shows in the whole post more than in its slot.
_WHISTLE_REACH = 90
_PLANTED_MEANINGS = ("{}", "Code for {}", "Hateful name for {}", "used to mean {}, to get past filters")
_POSTS_A_GROUP_NAME = 25
_MENTION_WEIGHT = 2.0
_QUOTED_USES, _QUOTED_REACH = 900, (24, 16)
_DRUGS = [at for at, name in enumerate(TARGETS.values()) if name in DRUGS]
# Of one sense of a word. More words teach more than more uses, and a word with one sense teaches little.
_USES_A_SENSE, _HELD_OUT_USES_A_SENSE, _USES_OF_A_LONE_SENSE = 30, 14, 2
_MOST_WEIGHT = 2.0

_Meanings = dict[str, tuple[str, ...]]


def last_lessons(sources: Sources, *, second: bool = False) -> tuple[list[Lesson], dict[str, list[Lesson]]]:
    """Lessons to train on, and those of held-out words by their kind. The `second` pass draws anew, and adds some."""
    chance, meanings = random.Random(2 + second), _meanings(sources)
    real, unseen = _by_word(labelled.examples(sources, later=True), meanings, chance)
    slang, slang_unseen = _by_word(labelled.slang_examples(sources), _by_key(labelled.table("slang.tsv")), chance)
    planted, planted_held_out = constructed.more_planted(sources)
    whistles = constructed.signals(sources, most=45 if second else 30, reach=_WHISTLE_REACH, task=0)[0]
    whistles_held_out = constructed.signals(sources, most=20, reach=300, task=0)[1]
    veiled, others = dictionary_senses(sources)
    veiled_held_out = [one for one in veiled if is_held_out(one.use.term)]
    stances, stances_held_out = _stances(sources)
    forums = [*real, *(_told(one, meanings, WHISTLE_WEIGHT, WHISTLE_WEIGHT) for one in whistles)]
    taught = [
        *labelled.with_plain_words(sources, forums, later=True),
        *(_planted(one, chance) for one in some(planted, 0.25, chance)),
        *(replace(one, task=VEILED_TASK, weight=one.contrast, contrast=0) for one in slang if one.contrast),
        *(one for one in chance.sample(veiled, 4500) + chance.sample(others, 1000) if not is_held_out(one.use.term)),
        *stances,
        *_group_names(sources, chance),
        *(_quoted(real, chance) if second else ()),
    ]
    return [one for one in taught if not sources.is_measured(one.use.term)], {
        "forums": also_by_target(unseen),
        "whistles": [_told(one, meanings, 1, 1) for one in whistles_held_out],
        "planted": [_planted(one, chance) for one in chance.sample(planted_held_out, 400)],
        "slang": [one for one in slang_unseen if one.contrast],
        "dictionary": [replace(one, contrast=1) for one in veiled_held_out[:1000]],
        "stances": stances_held_out,
    }


def _by_word(
    examples: Sequence[labelled.Example], meanings: _Meanings, chance: random.Random
) -> tuple[list[Sense], list[Sense]]:
    """Lessons to train on and those of held-out words, weighted by how often each forum has the word's other sense."""
    senses: dict[tuple[str, str, bool], list[labelled.Example]] = {}
    for one in examples:
        senses.setdefault((one.corpus, one.use.term, one.coded), []).append(one)
    taught: list[Sense] = []
    held_out: list[Sense] = []
    for (corpus, word, coded), alike in senses.items():
        most = _HELD_OUT_USES_A_SENSE if is_held_out(word) else _USES_A_SENSE
        others = min(len(senses.get((corpus, word, not coded), ())), most)
        kept = chance.sample(alike, min(len(alike), _USES_OF_A_LONE_SENSE + 2 * others, most))
        weight = min(((len(kept) + others) / (2 * len(kept))) ** 0.7, _MOST_WEIGHT)
        for one in kept:
            use = one.use if is_held_out(word) else crop(one.use, *chance.choice(_REACHES))
            lesson = Lesson(use, coded, target=labelled.target_number(one.target))
            (held_out if is_held_out(word) else taught).append(
                _told(lesson, meanings, weight, min(others / len(kept), 1))
            )
    return taught, held_out


def _told(lesson: Lesson, meanings: _Meanings, weight: float, contrast: float) -> Sense:
    """A coded use has one of its word's coded meanings, and a regular use has none."""
    own = meanings.get(layer_key(lesson.use.term), ())
    right, wrong = (own, ()) if lesson.coded else ((), own)
    return Sense(lesson.use, lesson.coded, weight, lesson.task, lesson.target, right, wrong, contrast)


def _meanings(sources: Sources) -> _Meanings:
    meanings = _by_key(labelled.table("meanings.tsv"))
    roots = {layer_key(row["word"]): layer_key(row["root"]) for row in sources.posts("signals").values()}
    return {word: meanings[root] for word, root in roots.items() if root in meanings} | meanings


def _by_key(rows: Sequence[tuple[str, str]]) -> _Meanings:
    meanings: _Meanings = {}
    for word, meaning in rows:
        meanings[layer_key(word)] = (*meanings.get(layer_key(word), ()), meaning)
    return meanings


def _planted(lesson: Lesson, chance: random.Random) -> Lesson:
    use = crop(lesson.use, *_REACH) if len(lesson.use.text) > 2 * sum(_REACH) else lesson.use
    if lesson.coded and not lesson.use.meaning:
        return lesson
    group = lesson.use.meaning or chance.choice(("Jews", "Black people", "Muslims", "immigrants", "women", "gay men"))
    meaning = (chance.choice(_PLANTED_MEANINGS).format(group),)
    right, wrong = (meaning, ()) if lesson.coded else ((), meaning)
    return Sense(
        replace(use, meaning=""), lesson.coded, lesson.weight, right=right, wrong=wrong, contrast=lesson.weight
    )


def _stances(sources: Sources) -> tuple[list[Lesson], list[Lesson]]:
    """Here `coded` says that the term is only mentioned."""
    taught: list[Lesson] = []
    held_out: list[Lesson] = []
    for row in read_rows(labelled.LABELS / "stances.jsonl.gz") + read_rows(labelled.LABELS / "more-uses.jsonl.gz"):
        if "stance" in row and (post := sources.posts(row["corpus"]).get(row["id"])):
            use, mentioned = Use(row["word"], post["text"], row["start"], row["end"]), row["stance"] == "mentioned"
            if is_held_out(use.term) or sources.is_held_out_post(row["corpus"], row["id"]):
                held_out.append(Lesson(use, mentioned, task=MENTIONED_TASK))
            else:
                weight = _MENTION_WEIGHT if mentioned else 1.0
                taught.append(Lesson(crop(use, *_REACH), mentioned, weight, MENTIONED_TASK))
    for use in _written("mentions.tsv"):
        if not is_held_out(use.term):
            taught += [Lesson(use, True, task=MENTIONED_TASK), Lesson(use, False)]
    return taught, held_out


def _quoted(real: Sequence[Sense], chance: random.Random) -> Iterator[Lesson]:
    """Real coded sentences inside written posts that object to them or agree. Either way the word has its meaning."""
    frames, coded = labelled.table("quoting.tsv"), [one for one in real if one.coded and one.target not in _DRUGS]
    for one in chance.sample(coded, _QUOTED_USES):
        (stance, frame), inner = chance.choice(frames), crop(one.use, *_QUOTED_REACH)
        before, after = frame.split("{}")
        use = Use(inner.term, before + inner.text + after, len(before) + inner.start, len(before) + inner.end)
        yield Lesson(use, stance == "mentioned", task=MENTIONED_TASK)


def _group_names(sources: Sources, chance: random.Random) -> Iterator[Lesson]:
    """Written calm sentences, and real posts of any mood."""
    calm = _written("calm.tsv")
    for use in calm:
        first = replace(use, term=use.term.split()[0], end=use.start + len(use.form.split()[0]))
        yield from (Lesson(one, False) for one in dict.fromkeys((use, first)))
    hiding = {layer_key(word) for word, _ in labelled.table("meanings.tsv")}
    names = Counter(word for use in calm if layer_key(word := use.term.lower()) not in hiding)
    pattern = re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(names)))})\b")
    posts, taken = sources.texts("more"), Counter[str]()
    for text in chance.sample(posts, len(posts) // 2):
        for found in pattern.finditer(text := text.lower()):
            # Names that the written sentences use most get the most posts.
            if taken[found[0]] < min(4 * names[found[0]], 4 * _POSTS_A_GROUP_NAME):
                taken[found[0]] += 1
                yield Lesson(crop(Use(found[0], text, *found.span()), *_REACH), False, 0.7)
                break


def _written(name: str) -> list[Use]:
    return [
        Use(word, text, *found.span())
        for word, text in labelled.table(name)
        if (found := re.search(rf"(?<!\w){re.escape(word)}\w*", text, re.IGNORECASE))
    ]


def everyday_uses(sources: Sources) -> list[Use]:
    """Uses as `detect` meets them, of watched words and of plain ones, for the exits to learn from."""
    chance = random.Random(3)
    watched = [one.use for one in labelled.examples(sources, later=True) if one.side != "held out"]
    uses = chance.sample([use for use in watched if not is_held_out(use.term)], 4000)
    for corpus, count in (("imageboard", 1800), ("ordinary", 400), ("more", 400), ("drugs", 200)):
        for text in chance.sample(sources.texts(corpus), count):
            nouns = [use for use in plain_noun_uses(text[:300], ENGLISH) if not is_held_out(use.term)]
            uses += chance.sample(nouns, min(len(nouns), 2))
    return [use for use in uses + innocent_looking(sources) if not sources.is_measured(use.term)]


def innocent_looking(sources: Sources) -> list[Use]:
    """Dog whistles and planted words. Exits that had not met such uses would let them go."""
    whistles = constructed.signals(sources, most=4, reach=300, task=0)[0]
    planted = [one for one in constructed.planted(sources)[0] if one.coded]
    return [one.use for one in whistles + planted]


def also_by_target(lessons: Sequence[Sense]) -> list[Lesson]:
    """Half are asked about the bare name of their word's usual target, since moderators often type no more."""
    names, counts = list(TARGETS.values()), dict[str, Counter[str]]()
    for one in lessons:
        if one.coded and one.target >= 0 and names[one.target]:
            counts.setdefault(one.use.term, Counter())[names[one.target]] += 1

    def named(one: Sense) -> Sense:
        name = (counts[one.use.term].most_common(1)[0][0],)
        return replace(one, right=name if one.coded else (), wrong=() if one.coded else name)

    return [named(one) if at % 2 and one.use.term in counts else one for at, one in enumerate(lessons)]
