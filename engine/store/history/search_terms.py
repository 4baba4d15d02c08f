"""The words of a question that are worth looking for."""

import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from importlib.resources import files

MOST_TERMS = 24
# Not \w: it would cut a word of Devanagari at each vowel sign.
_WORD = re.compile(r"[^\s!-/:-@\[-`{-~‘’“”…–—।₹€£¿¡]+")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{2,3}\b)")
_SMALL_WORDS = frozenset(files(__package__).joinpath("small_words.txt").read_text(encoding="utf-8").split())


def words_of(text: str) -> list[str]:
    return _WORD.findall(_THOUSANDS.sub("", text.casefold()))


def terms_of(question: str) -> list[str]:
    """The distinct words of a question, without those such as "the" and "did"."""
    return [word for word in dict.fromkeys(words_of(question)) if word not in _SMALL_WORDS][:MOST_TERMS]


def any_of(terms: Sequence[str]) -> str:
    """The FTS5 query that matches any of the terms."""
    return " OR ".join(f'"{term}"' for term in terms)


def terms_found(terms: Sequence[str], texts: Sequence[str]) -> list[set[str]]:
    """For each text, the terms that it holds in any form: "repaying" finds "repay"."""
    found: list[set[str]] = [set() for _ in texts]
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE VIRTUAL TABLE texts USING fts5 (text, tokenize = 'porter unicode61')")
        database.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", enumerate(texts))
        for term in terms:
            for (position,) in database.execute("SELECT rowid FROM texts(?)", (any_of([term]),)):
                found[position].add(term)
    return found
