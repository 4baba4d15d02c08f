"""Finds the sums of money in a line, by any currency's sign or by the words for currencies that Babel knows."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import regex

from engine.text.language import language_named, likeliest_language
from engine.text.search import folded, stem_of
from engine.text.words import words_of

KNOWN_EVERYWHERE = ("USD", "EUR", "INR")
LANDS_OF_ENGLISH = ("GB", "US")
"""English is official in dozens more, and the names of their currencies are too like other words."""
_GROUPED = r"(?<![\d:])\d{1,3}(?: \d{3}){1,3}(?!\d)"
_DIGITS = rf"(?:{_GROUPED}|\d{{1,12}})(?:[.,٫٬]\d{{1,3}}){{0,4}}"
_NUMERAL = r"[〇零一二两三四五六七八九十百千万萬億亿]"
_NUMBER = regex.compile(rf"(?:{_DIGITS}|{_NUMERAL})(?:{_NUMERAL}(?:{_DIGITS})?){{0,12}}")
_PART = regex.compile(rf"{_DIGITS}|{_NUMERAL}")
_SIGN_BEFORE = regex.compile(r"(?ri)(?:\p{Sc}|\bRs\.?|\bkr\.?) ?$")
_SIGN_AFTER = regex.compile(r" ?\p{Sc}(?!\d)")


def numbers_in(text: str, *, with_numerals: bool = False) -> list[float]:
    """The numbers that are written in the digits of any script. Chinese numerals alone are also in words and names."""
    found = _NUMBER.findall(unicodedata.normalize("NFKC", text))
    return [_value(it) for it in found if with_numerals or any(map(str.isdecimal, it))]


def sums_in(text: str, language: str = "english", units: Iterable[str] = ()) -> list[float]:
    """The numbers in a text that are marked as money. `units` are a town's own sign and word for its money."""
    text, own = unicodedata.normalize("NFKC", text), [unit.casefold() for unit in units if unit]
    return [
        _value(number[0])
        for number in _NUMBER.finditer(text)
        if _is_money(text[max(0, number.start() - 12) : number.start()], text[number.end() :][:30], language, own)
    ]


def _is_money(before: str, after: str, language: str, units: list[str]) -> bool:
    if _SIGN_BEFORE.match(before) or _SIGN_AFTER.match(after):
        return True
    if not (after := after.removeprefix(" "))[:1].isalpha():
        return False
    word = words_of(after)[0]
    if any(word in (unit, f"{unit}s", f"{unit}es") for unit in ("coin", *units)):
        return True
    for code in dict.fromkeys((likeliest_language(word[0]), language_named(language).base)):
        if any(_is_a_form_of(noun, folded(stem_of(word, code))) for noun in _currency_nouns(code)):
            return True
    return False


def _is_a_form_of(noun: str, stem: str) -> bool:
    """Outside the Latin script the stemmers are rougher, so a stem may be a letter longer or shorter."""
    return stem == noun or (not stem.isascii() and (stem[:-1] == noun or (len(stem) > 2 and stem == noun[:-1])))


@lru_cache(maxsize=16)
def _currency_nouns(code: str) -> frozenset[str]:
    """The stems of a language's words for the currencies that its speakers use: "peso", of "pesos mexicanos"."""
    from babel import Locale, localedata
    from babel.core import get_global
    from babel.numbers import get_currency_name, get_territory_currencies

    if not localedata.exists(code):
        return frozenset()
    locale, spoken = Locale.parse(code), get_global("territory_languages")
    official = (land for land in spoken if spoken[land].get(code, {}).get("official_status"))
    lands = LANDS_OF_ENGLISH if code == "en" else official
    used = {*KNOWN_EVERYWHERE, *(currency for land in lands for currency in get_territory_currencies(land))}

    def stems(currency: str, count: int) -> list[str]:
        words = words_of(get_currency_name(currency, count, locale))
        return [folded(stem_of(word, code)) for word in words if len(word.encode()) > 2]

    # The noun is the word of a name that most other currencies' names share.
    shared = Counter(stem for it in locale.currencies for count in (1, 2, 5) for stem in stems(str(it), count))
    names = filter(None, (stems(currency, count) for currency in used for count in (1, 2, 5)))
    return frozenset(max(name, key=shared.__getitem__) for name in names)


@lru_cache(maxsize=4096)
def _value(number: str) -> float:
    """1.500, 1,500 and 1 500 are all fifteen hundred, 2,50 is two and a half, and 1万2千 is twelve thousand."""
    total, group, digit = 0.0, 0.0, 0.0
    for part in _PART.findall(number):
        if part[0].isdecimal():
            digit = float(regex.sub(r"\D", ".", regex.sub(r"\D(?!\d\d?$)", "", part)))
        elif (worth := unicodedata.numeric(part, 2)) < 10:
            digit = 10 * digit + worth
        elif worth < 10_000:
            group, digit = group + (digit or 1) * worth, 0
        else:
            total, group, digit = total + (group + digit or 1) * worth, 0, 0
    return round(total + group + digit, 2)
