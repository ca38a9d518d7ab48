"""Sentence boundaries in biomedical text."""

import re

Span = tuple[int, int]

# A plain mark at the start lets the search skip ahead. Each run of marks is tried only once.
_STOP = re.compile(
    r"""[.?!](?:(?<![.?!]{2})[.?!]*+["'”’)\]]*+\s+|(?<=[\w%]{2}[a-z)]\.)(?=[A-Z][a-z]++ [a-z]))"""
)
_ABBREVIATION = re.compile(
    r"(?<![\w-])(?:e\.g|i\.e|vs?|VS|cf|ca|viz|approx|[Ff]igs?|[Rr]efs?|[Ee]qs?|Nos?|Exps?|Drs?|Prof|St"
    r"|spp?|subsp|var|cv|pv|i\.[vpm]|s\.c|p\.o|U\.[SK])$"
)
# These can end a sentence, but do so only before a capital.
_MAY_CONTINUE = re.compile(
    r"(?<![\w-])(?:al|etc|no|Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec|Inc|Ltd|resp|[A-Z])$"
)
# Sentences do start in lower case, with names such as p53, mTOR and beta-catenin.
_LOWER_CASE_NAME = re.compile(r"[a-z]+-?[A-Z\d]|(?:alpha|beta|gamma|[a-z])-[a-z]|[α-ω]")
_LONGEST_ABBREVIATION = 8


def split_sentences(title: str, abstract: str) -> list[Span]:
    """Return the sentences of `title + " " + abstract`, without the white space between them."""
    return _split(title, 0) + _split(abstract, len(title) + 1)


def _split(text: str, offset: int) -> list[Span]:
    starts = [len(text) - len(text.lstrip())]
    starts += [stop.end() for stop in _STOP.finditer(text) if _ends_sentence(text, stop)]
    return [
        (offset + start, offset + start + length)
        for start, end in zip(starts, [*starts[1:], len(text)], strict=True)
        if (length := len(text[start:end].rstrip()))
    ]


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    following = text[stop.end() : stop.end() + 1]
    if following.islower() and not _LOWER_CASE_NAME.match(text, stop.end()):
        return False
    window = max(0, stop.start() - _LONGEST_ABBREVIATION), stop.start()
    if _ABBREVIATION.search(text, *window):
        return False
    return following.isupper() or not _MAY_CONTINUE.search(text, *window)
