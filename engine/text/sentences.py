"""Finds where sentences end, in any script."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

import regex
import sentencex

from engine.text.words import encodable

ABBREVIATING_LANGUAGES = ("es", "pt", "fr", "de", "ru", "hi")
"""A text's language is seldom known here, so a title such as "Sra." in any of these ends no sentence."""
_CLOSING = r"[\p{Pe}\p{Pf}\"'*]"
_WIDE_STOP = r"(?=\p{East_Asian_Width=W}|\p{East_Asian_Width=F})\p{Sentence_Terminal}"
_STOP = regex.compile(rf"\p{{Sentence_Terminal}}[\p{{Pe}}\p{{Pf}}“«\"'*]*\s+|(?:{_WIDE_STOP})++{_CLOSING}*+\s*")
_LAST_STOP = regex.compile(r"(?r)[\p{Sentence_Terminal}…][\p{Pe}\p{Pf}“«\"'*\s]*$")
_SHORT_WORD = regex.compile(r"(?r)(?<![\p{L}\p{M}])(?![a-z])[\p{L}\p{M}]{1,4}\.$")
_BEFORE_I = regex.compile(r"[a-z]{2}\. +I(?:['’]| [a-z])")
_TITLE = regex.compile(r"[DMRS][rst]s?\.")
_LATIN_WORD = regex.compile(r"(?<!\S)[a-z]+(?!\S)")
_WIDE_END = regex.compile(r"(?r)(?=[\p{ea=W}\p{ea=F}])[^\p{Hangul}\p{So}]\p{Pf}*$")
_FULL_STOPS = {"。": r"\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}", "।": r"\p{Devanagari}\p{Bengali}\p{Gurmukhi}"}
_ENDS_IN = {stop: regex.compile(rf"(?r)[{letters}]\P{{L}}*$") for stop, letters in _FULL_STOPS.items()}


def _ends(text: str, *, eagerly: bool = False) -> Iterator[int]:
    """The position after each stop that ends a sentence, and after the white space that follows it."""
    if not (stops := list(_STOP.finditer(text))):
        return
    found = {it["end_index"] for it in sentencex.get_sentence_boundaries("en", encodable(text))}
    for stop in stops:
        start, end = stop.span()
        word = _SHORT_WORD.search(text, max(0, start - 5), start + 1)
        if eagerly:
            is_an_end = not (word and _TITLE.fullmatch(word[0]))
        elif word and word[0] == "No.":
            # The library takes it for "number" wherever it stands.
            is_an_end = not text[end : end + 1].isdigit()
        elif _BEFORE_I.match(text, max(0, start - 2)):
            # The library takes "me. I" and "no. I" for an abbreviation and a numeral.
            is_an_end = True
        else:
            is_an_end = text[start - 1 : start + 1] != ".." and not found.isdisjoint(range(start + 1, end + 1))
            is_an_end = is_an_end and not (word and _is_abbreviated(word[0]))
        if is_an_end:
            yield end


@lru_cache(maxsize=1024)
def _is_abbreviated(word: str) -> bool:
    return word != "I." and any(len(sentencex.segment(it, f"{word} Xyz")) == 1 for it in ABBREVIATING_LANGUAGES)


def sentences_as_typed(text: str, *, eagerly: bool = False) -> list[str]:
    """Splits a text into sentences, each with the white space after it, so that joining them gives the text back.

    `eagerly` also splits where a sentence may go on, as after an initial. It is for readers that must miss none.
    """
    cuts = [0, *_ends(text, eagerly=eagerly), len(text)]
    return [text[start:end] for start, end in pairwise(cuts) if start < end]


def sentences_of(text: str) -> list[str]:
    """Splits a text into sentences, with no white space around them. An empty text is one empty sentence."""
    return [sentence.strip() for sentence in sentences_as_typed(text)] or [""]


def joined(sentences: Iterable[str]) -> str:
    """Puts sentences together, with no space after a Chinese or Japanese one."""
    return "".join(it if _WIDE_END.match(it) else f"{it} " for it in sentences if it).rstrip()


@lru_cache(maxsize=4096)
def opens_a_sentence(text: str, position: int) -> bool:
    """Whether a sentence ends just before a position in a text."""
    return position in _ends(f"{text[:position]}Xyz")


def has_ended(text: str) -> bool:
    """Whether a text ends with a stop of any script, before any closing quotation mark or bracket."""
    return bool(_LAST_STOP.match(text))


def is_a_question(sentence: str) -> bool:
    return any(mark in sentence for mark in "?？؟\u037e՞፧")


@lru_cache(maxsize=2048)
def as_sentence(text: str) -> str:
    """The text with a capital, and with its own script's full stop unless it has ended already."""
    text = text.strip()
    if text and not text.endswith(".") and not has_ended(text):
        # An English sentence may end on a name in another script.
        stops = () if _LATIN_WORD.search(text) else (stop for stop, script in _ENDS_IN.items() if script.match(text))
        text += next(iter(stops), ".")
    return text[:1].upper() + text[1:]
