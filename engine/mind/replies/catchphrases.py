"""Keeps a catchphrase rare. A small model that has read one says it in every line, whoever's it is."""

from collections.abc import Iterable, Sequence

import regex

from engine.text import as_sentence
from engine.text.sentences import joined, sentences_of
from engine.text.words import position_of, words_of

MOST_A_DAY = 2
_QUOTED = regex.compile(r'["“«「]([^"”»」]+)["”»」]')
_PAUSE = r"[,，、،] ?"


def quoted_in(habits: Iterable[str]) -> list[str]:
    """The phrases that a soul's habits of speech quote, such as `You say "in principle".`"""
    return [phrase.strip(" \u00a0.,!?") for habit in habits for phrase in _QUOTED.findall(habit)]


def times_said(phrase: str, text: str) -> int:
    times, text = 0, text.casefold()
    while (at := position_of(phrase, text)) is not None:
        times, text = times + 1, text[at + len(phrase) :]
    return times


def rested(words: str, phrases: Sequence[str], heard: str) -> str:
    """The words, less any of the `phrases` that has been `heard` often enough today.

    One that commas set off is taken out. Any other ends the line before its sentence, unless that is the first.
    """
    kept: list[str] = []
    for sentence in sentences_of(words):
        said = [it for it in phrases if position_of(it, sentence) is not None]
        worn = [it for it in said if times_said(it, " ".join([heard, *kept, sentence])) > MOST_A_DAY]
        for phrase in worn:
            sentence = _without(phrase, sentence)
        if kept and any(position_of(it, sentence) is not None for it in worn):
            break
        kept.append(sentence)
    return joined(kept)


def _without(phrase: str, sentence: str) -> str:
    alone = regex.escape(phrase)
    rest = regex.sub(rf"(?i)^{alone}{_PAUSE}|{_PAUSE}{alone}(?=\s?\p{{Terminal_Punctuation}}|$)", "", sentence)
    return as_sentence(rest) if words_of(rest) else sentence
