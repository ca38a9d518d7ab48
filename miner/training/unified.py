"""The unified XML of Pyysalo et al. (2008), in which each pair of mentions has a label."""

import gzip
from pathlib import Path

from lxml import etree

from miner.errors import InputError
from miner.training.papers import Paper, Relation


def read_unified(path: Path) -> list[Paper]:
    try:
        with gzip.open(path) as file:
            corpus = etree.parse(file, etree.XMLParser(resolve_entities=False))
        return [_paper(document) for document in corpus.iterfind("document")]
    except (OSError, EOFError, KeyError, ValueError, etree.XMLSyntaxError) as error:
        raise InputError(path, error) from error


def _paper(document: etree._Element) -> Paper:
    text = " "  # After an empty title.
    numbers: dict[str, int] = {}
    mentions, relations = {}, []
    for sentence in document.iterfind("sentence"):
        for entity in sentence.iterfind("entity"):
            # Ends are inclusive, and a name in several parts reads 3-5,9-12.
            first, *_, last = map(int, entity.attrib["charOffset"].replace(",", "-").split("-"))
            name = numbers.setdefault(entity.attrib["text"].lower(), len(numbers) + 1)
            mentions[entity.attrib["id"]] = (len(text) + first, len(text) + last + 1, name)
        for pair in sentence.iterfind("pair[@interaction='True']"):
            sides = (frozenset({mentions[pair.attrib[side]][0]}) for side in ("e1", "e2"))
            relations.append(Relation(next(sides), next(sides)))
        text += sentence.attrib["text"] + " "
    pmid = int(document.attrib["origId"])
    return Paper(pmid, "", text[1:], sorted(mentions.values()), relations)
