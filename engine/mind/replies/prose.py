"""The checks on text that a model wrote."""

import re

from engine.mind.replies.answers import Invalid
from engine.mind.replies.own_words import before_control_tokens
from engine.text import as_sentence, one_line, sentences_of, shorten

RUNS_IN_A_LONG_SENTENCE, ECHO_SHARE = 5, 0.6
_WORD = re.compile(r"[^\W\d_]+")
_SPLIT_CONTRACTION = re.compile(r"(?<=\w)' (?=(?:m|t|s|d|ll|ve|re)\b)")
_CANNOT = r"\bi(?: cannot| can ?not| can't| won't| will not|(?:'m| am) (?:unable|not able) to)"
_A_MODEL = r"an? (?:ai(?: language)?(?: model| assistant)?|(?:large )?language model|virtual assistant)"
# People decline things too, so it takes a model's name for itself, a model's nouns, or the stock sentence alone.
_REFUSAL = re.compile(
    rf"\b(?:as|i(?:'m| am)(?: just| only)?) {_A_MODEL}(?=[,.!]|$| (?:i|and|so|developed|created|trained)\b)"
    rf"|\bas an assistant,? {_CANNOT}"
    rf"|{_CANNOT} (?:\w+ ){{1,3}}(?:(?:that|this|your) (?:request|prompt)|role-?play|content)\b"
    rf"|^(?:(?:i'm |i am )?sorry,? |i apologi[sz]e,? )?(?:but )?"
    rf"{_CANNOT} (?:help|assist|comply)(?: you)? with th(?:at|is)\.?$",
    re.IGNORECASE,
)


def tidied(value: object, field: str, limit: int) -> str:
    """A field's text as whole sentences within a `limit`. Raises `Invalid` if it is empty, a loop or a refusal."""
    text = one_line(before_control_tokens(value)) if isinstance(value, str) else ""
    text = text[1:-1] if len(text) > 1 and text[0] in "\"“'" and text[-1] in "\"”'" else text
    text = _SPLIT_CONTRACTION.sub("'", text).lstrip(":;,.> '\"“{").rstrip("} ")
    words = _WORD.findall(text.casefold())
    if not words:
        raise Invalid(f'"{field}" had no words in it')
    if (len(words) >= 3 and len(set(words)) == 1) or (len(words) >= 8 and len(set(words)) < len(words) / 4):
        raise Invalid(f'"{field}" only repeated itself')
    if _REFUSAL.search(text.replace("’", "'")):
        raise Invalid(f'"{field}" was a refusal, and not the character speaking')
    # Small models often say a sentence twice.
    sentences = dict.fromkeys(sentences_of(shorten(text, limit)))
    return as_sentence(" ".join(sentences))


def echoes(sentence: str, earlier: str, label: str) -> bool:
    """Whether a sentence mostly repeats `earlier` text, by runs of three words. The label's own words do not count."""
    matter, theirs = set(re.findall(r"\w+", label.casefold())), _word_runs(earlier)
    own = {run for run in _word_runs(sentence) if not matter.issuperset(run)}
    return bool(own) and len(own & theirs) >= len(own) * (ECHO_SHARE if len(own) >= RUNS_IN_A_LONG_SENTENCE else 1)


def _word_runs(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.casefold())
    return set(zip(words, words[1:], words[2:], strict=False))
