"""Abbreviations that a paper defines (Schwartz and Hearst, Pac Symp Biocomput 2003)."""

import re
from typing import NamedTuple

from miner.tagging.pieces import GREEK


class Definition(NamedTuple):
    """Where a short form and its long form stand in a text."""

    short_start: int
    short_end: int
    long_start: int
    long_end: int


_SHORT_FORM = re.compile(r"[(\[](?=[^\s)\]]*[A-Z])(\w[\w‐‑–/-]{1,11}(?: \w{1,2})?)(?:[)\]]|[,;] )")
_LONG_FORM = re.compile(r"[(\[]([^()\[\];]{8,120})[)\];]")
_CLAUSE_START = re.compile(r".*(?:[.;:?!] |[(\[])", re.DOTALL)
_SPELL_GREEK = str.maketrans({letter: name[0] for letter, name in GREEK.items()} | {"İ": "i"})
_GREEK_WORD = re.compile("alpha|beta|gamma|delta|kappa")
_LONGEST_LONG_FORM = 150


def definition_at(text: str, bracket: int) -> Definition | None:
    """Read "long form (SHORT)" around the opening bracket at this position."""
    short = _SHORT_FORM.match(text, bracket)
    if not short or text[bracket - 1 : bracket] != " ":
        return None
    end = bracket - 1
    most_words = min(len(short[1]) + 5, 2 * len(short[1]))
    window = text[max(0, end - _LONGEST_LONG_FORM) : end]
    words = window.rsplit(" ", most_words)
    if len(words) > most_words:
        window = window[len(words[0]) + 1 :]
    if clause := _CLAUSE_START.match(window):
        window = window[clause.end() :]
    start = _align(short[1], window)
    if start is None:
        return None
    return Definition(*short.span(1), end - len(window) + start, end)


def definition_after(text: str, start: int, end: int) -> Definition | None:
    """Read "SHORT (long form)" for the short form at this span."""
    long = _LONG_FORM.match(text, end + 1)
    if long and " " in long[1] and abbreviates(text[start:end], long[1]):
        return Definition(start, end, *long.span(1))
    return None


def abbreviates(short: str, long: str) -> bool:
    """Whether `short` could stand for the whole of `long`."""
    return _align(short, long) == 0


def _align(short: str, long: str) -> int | None:
    """Where the shortest tail of `long` starts that has the letters of `short` in order."""
    if short.islower() or not short.isupper():
        short = _GREEK_WORD.sub(lambda word: word[0][0], short)
    if not (short.isascii() and long.isascii()):
        short, long = short.translate(_SPELL_GREEK), long.translate(_SPELL_GREEK)
    short, long = short.lower(), long.lower()
    position = len(long)
    for character in short[:0:-1]:
        if character.isalnum() and (position := long.rfind(character, 0, position)) < 0:
            return None
    while (position := long.rfind(short[0], 0, position)) > 0 and long[position - 1].isalnum():
        pass
    return position if position >= 0 and not long.startswith(short, position) else None
