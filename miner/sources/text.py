"""Titles and abstracts as plain text, in which names begin and end where the author meant."""

import html
import re

# In serialised XML, `<` and `>` occur only as the ends of tags.
_OTHER_TAG = re.compile(r"<(?!/?su[bp]>)[^<>]*>")
_FORMULA = re.compile(r"<(?:\w+:)?math\b(?:[^<]|<(?!/?(?:\w+:)?math\b))*+</(?:\w+:)?math>")
_LAYOUT = re.compile(r"(?<=>)[ \t\r\n]+(?=<)")
_BREAK = re.compile(r"</?(?:p|br|h[1-6]|li|DispFormula)\b[^<>]*>")
_SCRIPT = re.compile(r"<su([bp])>([^<]*)</su\1>")
_SCRIPT_TAG = re.compile(r"</?su[bp]>")
# Outside XML, `<` is mostly "less than", so only the tags that abstracts really carry count.
_HTML_TAG = re.compile(r"(</?(?:i|b|u|em|strong|su[bp]|p|br ?/?|h[1-6])>)")
_ENTITY = re.compile(r"&(?:[A-Za-z]{2,8}|#[0-9]{1,7}|#x[0-9A-Fa-f]{1,6});")

# A protein named for its mass takes the rest of its name as a superscript: p22phox, p27Kip1.
_MASS_NAME = re.compile(r"(?<![A-Za-z0-9])g?[pP][0-9]{2,3}$")
_NAME_ENDING = re.compile(
    r"(?!(?i:mut|null|flox|lox|high|low|dim|pos|neg|wild|del|cre|ser|thr|tyr))"
    r"[A-Za-z]{3,}[0-9]?[A-Za-z]?(?:$|[/,])"
)
_NUMBER = re.compile(r"[-+−–]?[0-9][-+−–0-9.,/]*")
_ORDINALS = frozenset({"st", "nd", "rd", "th"})
_BASE_LENGTH = len("gp130</sub>") + 1

_LABEL = re.compile(r"""(?:^|(?<=[.?!)\]%"”] ))[A-Z][A-Z ,&/()'-]{1,60}[A-Z)]: """)
# Capitals before a colon may be a gene, unless they hold a long word or a usual heading.
_HEADING = re.compile(
    r"[A-Z]{8}|\b(?:AIM|CASE|CONTEXT|DESIGN|FUNDING|GOAL|LESSON|LEVEL|MESSAGE|METHOD|OUTCOME"
    r"|PURPOSE|RESULT|SETTING|SOURCE|STUDY|SUMMARY)S?\b"
)
# Zero-width spaces and soft hyphens, which would split a name that looks whole.
_INVISIBLE = re.compile("[\u200b\u2060\ufeff\xad]")


def from_xml(markup: str) -> str:
    """The text of well-formed XML."""
    if "<" in markup:
        markup = _without_tags(markup)
    if "&" in markup:
        markup = html.unescape(markup)
    return single_spaced(markup)


def from_export(text: str) -> str:
    """The text of a field that another program wrote, with any HTML that it left in."""
    if "<" in text:
        parts = _HTML_TAG.split(text)
        parts[::2] = [part.replace("<", "&lt;") for part in parts[::2]]
        text = _without_tags("".join(parts))
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return single_spaced(text)


def single_spaced(text: str) -> str:
    """Turn each run of white space, no-break and thin spaces included, into one space."""
    # These tests are several times cheaper than the split, and most text passes them.
    if text.isascii():
        plain = "\n" not in text and "\t" not in text and "\r" not in text
    else:
        text = text.replace("\xa0", " ").replace("\u2009", " ")
        plain = text.isprintable()
    if plain and "  " not in text:
        return text.strip()
    return " ".join(_INVISIBLE.sub("", text).split())


def without_labels(abstract: str) -> str:
    """Drop `METHODS: ` and the like, which exports write into the text and XML keeps apart."""
    if ": " not in abstract:
        return abstract
    return _LABEL.sub(lambda label: "" if _HEADING.search(label[0]) else label[0], abstract)


def _without_tags(markup: str) -> str:
    if _OTHER_TAG.search(markup):
        markup = _FORMULA.sub(lambda formula: _LAYOUT.sub("", formula[0]), markup)
        markup = _OTHER_TAG.sub("", _BREAK.sub(" ", markup))
    markup = _SCRIPT.sub(_on_the_line, markup)
    return _SCRIPT_TAG.sub("", markup) if "<" in markup else markup


def _on_the_line(match: re.Match[str]) -> str:
    """Write a sub- or superscript so that it joins the word before it only if it is part of it."""
    raised, script, start = match[1] == "p", match[2], match.start()
    base = match.string[max(0, start - _BASE_LENGTH) : start]
    if base.endswith(">"):
        if base.endswith(f"</su{match[1]}>"):
            return script
        base = _SCRIPT_TAG.sub("", base)
    if not (script and base[-1:].isalnum()):
        return script
    after_digit = base[-1].isdigit()
    if not (raised or after_digit):
        return script
    if raised and _NUMBER.fullmatch(script):
        # 10^-5 and AKT^1, a citation, but Ca2+ and cm2.
        return f"^{script}" if after_digit or (len(base) > 1 and _in_capitals(base)) else script
    joins = (
        not script[0].isalnum()
        or (after_digit and script in _ORDINALS)
        or (_MASS_NAME.search(base) and _NAME_ENDING.match(script))
    )
    if joins:
        return script
    return f"({script.rstrip()}){' ' if script[-1].isspace() else ''}"


def _in_capitals(base: str) -> bool:
    return base[-2].isupper() and base[-1].isupper()
