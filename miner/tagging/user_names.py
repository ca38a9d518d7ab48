"""A user's file of names to add and to block."""

import csv
import re
from collections import defaultdict
from pathlib import Path

import pyarrow as pa

from miner.errors import InputError
from miner.tagging.pieces import spell

BLOCK = "block"
MOST_BYTES = 16 * 2**20
LONGEST_NAME = 200
_QUOTED = re.compile(r'"[^"]*"')
_HEADER = ["name", "gene"]


def read_names(path: Path, genes: pa.Table) -> tuple[dict[str, int], list[str]]:
    """Return the names to add, with their genes, and the names to block.

    A line holds a name and then, after a comma, semicolon or tab, a gene or the word `block`.
    """
    known = _genes_by_label(genes)
    rows = _read_rows(path)
    meanings: dict[str, int | None] = {}
    added, blocked = {}, []
    for (line, name, label), (key, _) in zip(rows, spell([row[1] for row in rows]), strict=True):
        if len(name) > LONGEST_NAME or not any(map(str.isalnum, key)):
            cause = f"a name needs a letter or digit, and at most {LONGEST_NAME} characters"
            raise InputError(path, f"line {line}: {cause}")
        gene = None if label.lower() == BLOCK else _find_gene(path, line, label, known)
        if meanings.setdefault(key, gene) != gene:
            raise InputError(path, f"line {line}: an earlier line gives {name!r} another meaning")
        if gene is None:
            blocked.append(name)
        else:
            added[name] = gene
    return added, list(dict.fromkeys(blocked))


def _read_rows(path: Path) -> list[tuple[int, str, str]]:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(path, f"is larger than {MOST_BYTES // 2**20} MB")
        lines = path.read_text("utf-8-sig").splitlines()
        rows = [(number, _cells(line)) for number, line in enumerate(lines, 1)]
    except OSError as error:
        raise InputError(path, error.strerror) from error
    except UnicodeDecodeError as error:
        raise InputError(path, "is not UTF-8 text") from error
    except csv.Error as error:
        raise InputError(path, error) from error
    rows = [(number, cells) for number, cells in rows if cells and not cells[0].startswith("#")]
    headers = [i for i, (_, cells) in enumerate(rows) if [c.lower() for c in cells] == _HEADER]
    if headers and all(len(cells) == 1 for _, cells in rows[: headers[0]]):
        rows = rows[headers[0] + 1 :]
    for number, cells in rows:
        if len(cells) != len(_HEADER):
            cause = f"expected a name, a comma, and a gene or the word {BLOCK!r}"
            raise InputError(path, f"line {number}: {cause}")
    return [(number, name, label) for number, (name, label) in rows]


def _cells(line: str) -> list[str]:
    unquoted = _QUOTED.sub("x", line).strip()
    separator = "\t" if "\t" in unquoted else ";" if ";" in unquoted else ","
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells if cell.strip()]


def _genes_by_label(genes: pa.Table) -> dict[str, list[int]]:
    known = defaultdict(list)
    for gene, symbol in zip(genes["gene"].to_pylist(), genes["symbol"].to_pylist(), strict=True):
        known[str(gene)].append(gene)
        known[symbol.upper()].append(gene)
    return known


def _find_gene(path: Path, line: int, label: str, known: dict[str, list[int]]) -> int:
    match known.get(label.upper(), []):
        case [gene]:
            return gene
        case []:
            cause = "is not the current symbol or Entrez id of a gene of this organism"
        case several:
            cause = f"names several genes; give one of the Entrez ids {several}"
    raise InputError(path, f"line {line}: {label!r} {cause}")
