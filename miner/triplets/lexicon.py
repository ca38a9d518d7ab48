"""The words that can state an interaction, each with its kind."""

import re
from pathlib import Path

from miner.errors import InputError

Lexicon = dict[str, str]

JOINING_KINDS = ("binding", "complex")  # Every other kind is a modification.

_SHIPPED = Path(__file__).with_name("lexicon.txt")
_LINE = re.compile(r"(\w[\w -]*?)\s*:([\w\s,;]*\w[\s,;]*)")


def load_lexicon(extension: Path | None = None) -> Lexicon:
    """The shipped words, and then a user's, whose kinds win."""
    return _read(_SHIPPED) | (_read(extension) if extension else {})


def _read(path: Path) -> Lexicon:
    try:
        lines = path.read_text(encoding="utf-8-sig").lower().splitlines()
    except OSError as error:
        raise InputError(path, error.strerror) from error
    except UnicodeError as error:
        raise InputError(path, "not UTF-8 text") from error
    lexicon: Lexicon = {}
    for number, line in enumerate(lines, 1):
        if not (line := line.partition("#")[0].strip()):
            continue
        if not (parts := _LINE.fullmatch(line)):
            raise InputError(path, f"line {number} is not 'kind: word word ...' (no hyphens)")
        lexicon |= dict.fromkeys(re.findall(r"\w+", parts[2]), parts[1])
    return lexicon
