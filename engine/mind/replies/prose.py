"""The checks on text that a model wrote."""

import re

from engine.mind.replies.answers import Invalid
from engine.mind.replies.own_words import before_control_tokens
from engine.text import as_sentence, one_line, sentences_of, shorten
from engine.text.sentences import is_a_question, joined
from engine.text.words import full_words_of, words_of

RUNS_IN_A_SENTENCE, RUNS_IN_A_LONG_SENTENCE, ECHO_SHARE = 3, 5, 0.6
"""A sentence with fewer runs of three words is a greeting or the like, which people do say back."""
WORDS_IN_A_LOOP, WORDS_IN_A_LONG_LOOP = 5, 8
WORDS_IN_A_LEAD = 4
_QUOTES = {'"': '"”', "“": '"”', "'": "'", "„": "“”", "«": "»", "「": "」", "『": "』"}
_SPLIT_CONTRACTION = re.compile(r"(?<=\w)' (?=(?:m|t|s|d|ll|ve|re)\b)")
_CANNOT = r"\bi(?: cannot| can ?not| can't| won't| will not|(?:'m| am) (?:unable|not able) to)"
_A_MODEL = r"an? (?:ai(?: language)?(?: model| assistant)?|(?:large )?language model|virtual assistant)"
# People decline things too, so it takes a model's name for itself, or a model's own stock phrase.
_REFUSAL = re.compile(
    rf"\b(?:as|i(?:'m| am)(?: just| only)?) {_A_MODEL}(?=[,.!]|$| (?:i|and|so|developed|created|trained)\b)"
    rf"|{_CANNOT} (?:(?:fulfill?|(?:help|assist|comply) with) th(?:at|is) request"
    r"|(?:generate|create|produce|provide|write) (?:\w+ ){0,3}content|(?:\w+ ){1,3}role-?play)\b"
    rf"|{_CANNOT} assist with that\b",
    re.IGNORECASE,
)


def tidied(value: object, field: str, limit: int) -> str:
    """A field's text as whole sentences within a `limit`. Raises `Invalid` if it is empty, a loop or a refusal."""
    text = _unquoted(one_line(before_control_tokens(value))) if isinstance(value, str) else ""
    text = _SPLIT_CONTRACTION.sub("'", text).lstrip(":;,.> {").rstrip("} ")
    if not (words := words_of(text)):
        raise Invalid(f'"{field}" had no words in it')
    if _is_a_loop(words):
        raise Invalid(f'"{field}" only repeated itself')
    check_for_refusal(text, field)
    sentences = sentences_of(as_sentence(shorten(text, limit)))
    # Small models often say a sentence twice.
    return joined(dict.fromkeys(without_a_lead(sentences) if len(text) > limit else sentences))


def without_a_lead(sentences: list[str]) -> list[str]:
    """What is left of a text that was cut short, less a last "And you know what?" that led to the rest."""
    *others, last = sentences
    return others if others and is_a_question(last) and len(words_of(last)) <= WORDS_IN_A_LEAD else sentences


def check_for_refusal(english: str, field: str) -> None:
    """Raises `Invalid` for a model's refusal. A text in another language is checked by its subtitle."""
    if _REFUSAL.search(english.replace("’", "'")):
        raise Invalid(f'"{field}" was a refusal, and not the character speaking')


def _unquoted(text: str) -> str:
    """The text without quotation marks that are round all of it, or an opening one that is never closed."""
    closing = _QUOTES.get(text[:1], "")
    if not closing or (closing != "'" and any(mark in text[1:-1] for mark in closing)):
        return text
    return text[1:].rstrip(closing)


def _is_a_loop(words: list[str]) -> bool:
    different = len(set(words))
    if len(words) >= WORDS_IN_A_LONG_LOOP:
        return different < len(words) / 4
    return different == 1 and len(words) >= WORDS_IN_A_LOOP


def echoes(sentence: str, earlier: str, label: str) -> bool:
    """Whether a sentence mostly repeats `earlier` text, by runs of three words.

    The label's own words do not count, nor do a question's in its answer: many languages say yes by repeating them.
    """
    matter = set(words_of(label))
    own = {run for run in _word_runs(sentence) if not matter.issuperset(run)}
    if len(own) < RUNS_IN_A_SENTENCE:
        return False
    alike = (one for one in sentences_of(earlier) if is_a_question(sentence) or not is_a_question(one))
    shared = own & _word_runs(" ".join(alike))
    return len(shared) >= len(own) * (ECHO_SHARE if len(own) >= RUNS_IN_A_LONG_SENTENCE else 1)


def _word_runs(text: str) -> set[tuple[str, ...]]:
    words = full_words_of(text)
    return set(zip(words, words[1:], words[2:], strict=False))
