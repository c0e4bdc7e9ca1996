"""Simple rankers to measure discovery against. Each takes a corpus's texts and seeds, and returns terms, best first."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import log
from typing import Any

from lexicons.matching import Matcher
from lexicons.nonwords import blank_nonwords
from lexicons.terms import base_form
from lexicons.wordlists import dictionary, function_words

MASKED_WORD_MODEL = "google-bert/bert-base-uncased"
_FEWEST_POSTS = 5
_MASKED_SLOTS = 150
_SLOT_REACH = 10


class Baselines:
    def __init__(self, texts: Sequence[str], ordinary: "Ordinary") -> None:
        self._texts, self._ordinary = texts, ordinary
        self._words = [words_of(text) for text in texts]

    def frequent_nouns(self, seeds: Sequence[str]) -> list[str]:
        """Nouns by how many of the seeds' posts hold them. A word that the dictionary lacks counts as a noun."""
        posts = Matcher(seeds).find_all(self._texts)
        counts = Counter(word for post in posts for word in dict.fromkeys(map(base_form, self._words[post])))
        entries = dictionary()
        nouns = (word for word, _ in counts.most_common() if word not in entries or entries[word].pos[0] == "n")
        return [word for word in nouns if _is_content(word)]

    def word2vec(self, seeds: Sequence[str]) -> list[str]:
        known = [seed for seed in seeds if seed in self._vectors]
        return [word for word, _ in self._vectors.most_similar(known, topn=400)] if known else []

    def overused_ngrams(self, seeds: Sequence[str]) -> list[str]:
        return self._overused

    def overused_plurals(self, seeds: Sequence[str]) -> list[str]:
        """Plurals whose singular is common in the ordinary posts."""
        common = {word for word, count in self._ordinary.counts.items() if count >= _FEWEST_POSTS and " " not in word}
        return [form for form in self._overused if (base := base_form(form)) != form and base in common]

    def masked_filling(self, seeds: Sequence[str]) -> list[str]:
        """After Zhu et al. 2021: sum BERT's guesses over the seeds' slots in which it guesses a seed."""
        import torch
        from transformers import AutoModelForMaskedLM, AutoTokenizer

        tokenizer = AutoTokenizer.from_pretrained(MASKED_WORD_MODEL)
        model = AutoModelForMaskedLM.from_pretrained(MASKED_WORD_MODEL).eval()
        uses = [found[0] for found in Matcher(seeds).find_all(self._texts).values()]
        totals: list[Counter[str]] = [Counter(), Counter()]
        for use in uses[:: max(1, len(uses) // _MASKED_SLOTS)][:_MASKED_SLOTS]:
            before, after = use.text[: use.start].split()[-_SLOT_REACH:], use.text[use.end :].split()[:_SLOT_REACH]
            ids = tokenizer(" ".join([*before, tokenizer.mask_token, *after]), return_tensors="pt").input_ids[:, :512]
            with torch.no_grad():
                slot = model.bert(ids).last_hidden_state[ids == tokenizer.mask_token_id][:1]
                chances, pieces = model.cls(slot).softmax(-1).sum(0).topk(50)
            guesses = tokenizer.convert_ids_to_tokens(pieces.tolist())
            # A lone seed cannot be guessed twice, and a disguised one is never guessed: then every slot counts.
            telling = len(set(guesses[:5]) & set(seeds)) >= min(2, len(seeds))
            totals[telling].update(dict(zip(guesses, chances.tolist(), strict=True)))
        return [word for word, _ in (totals[True] or totals[False]).most_common() if _is_content(word)]

    @cached_property
    def _vectors(self) -> Any:
        from gensim.models import Word2Vec

        return Word2Vec(self._words, min_count=_FEWEST_POSTS, workers=1, seed=0).wv

    @cached_property
    def _overused(self) -> list[str]:
        counts = Counter(gram for words in self._words for gram in dict.fromkeys(ngrams_of(words)))
        scale = sum(map(len, self._words)) / self._ordinary.size
        ratios = {
            gram: log(count / ((self._ordinary.counts[gram] + 1) * scale))
            for gram, count in counts.items()
            if count >= _FEWEST_POSTS
        }
        return sorted(ratios, key=lambda gram: -ratios[gram])


class Ordinary:
    def __init__(self, texts: Sequence[str]) -> None:
        posts = [words_of(text) for text in texts]
        self.size = sum(map(len, posts))
        self.counts = Counter(gram for words in posts for gram in set(ngrams_of(words)))


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+(?:'\w+)?", blank_nonwords(text).lower())


def ngrams_of(words: Sequence[str]) -> Iterator[str]:
    content = list(map(_is_content, words))
    for start in range(len(words)):
        for end in range(start, min(start + 3, len(words))):
            if content[start] and content[end]:
                yield " ".join(words[start : end + 1])


def _is_content(word: str) -> bool:
    return len(word) > 1 and word.replace("_", "").isalnum() and word not in function_words()
