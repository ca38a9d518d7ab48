"""Invented corpora and treebanks, in the formats in which the real ones are published."""

import gzip
import io
import random
import tarfile

from miner.training.papers import Paper, Relation
from tests.triplets.invented import unmark

PENN = "( (S (NP (NN Abc1)) (VP (VBZ binds) (NP (DT the) (NN complex))) (. .)) )\n"
SCORED = range(900, 912)
_TRUE = ["[Aa=1] binds [Bb=2].", "[Aa=1] binds to [Bb=2] in cells."]
_FALSE = [
    "[Cc=3] and [Dd=4] rose, but not the complex.",
    "The complex rose when [Cc=3], [Dd=4] did.",
]


def write_archive(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(path, "w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(f"part/{name}")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return path


def conllu(sentence):
    """From words written as form/tag/head."""
    cells = (word.split("/") for word in sentence.split())
    rows = [
        f"{number}\t{form}\t_\t_\t{tag}\t_\t{head}\tdep\t_\t_\n"
        for number, (form, tag, head) in enumerate(cells, 1)
    ]
    return "".join(rows) + "\n"


CONLLU = conllu("Abc1/NN/2 binds/VBZ/0 the/DT/4 complex/NN/2 ././2")


def standoff(pmid, text, terms, events):
    """`terms` are "Type words", numbered from T1, each at the first place of its words."""
    lines = []
    for number, term in enumerate(terms, 1):
        kind, words = term.split(" ", 1)
        start = text.index(words)
        lines.append(f"T{number}\t{kind} {start} {start + len(words)}\t{words}\n")
    given = [line for line in lines if "\tProtein " in line]
    rest = [line for line in lines if line not in given]
    rest += [event.replace(" ", "\t", 1) + "\n" for event in events]
    name = f"PMID-{pmid}"
    return {f"{name}.txt": text, f"{name}.a1": "".join(given), f"{name}.a2": "".join(rest)}


def paper(marked, related=(), certain=True, labels_binding=True):
    """A paper whose relations hold between any mentions of each two genes in `related`."""
    text, mentions = unmark(marked)
    relations = [
        Relation(*(frozenset(m[0] for m in mentions if m[2] == g) for g in genes), certain=certain)
        for genes in related
    ]
    return Paper(1, *text.partition("|")[::2], mentions, relations, labels_binding)


def write_data(folder):
    """A whole data folder. Every training corpus also holds papers of the scored set."""
    leaked = [*SCORED[:3]]
    for part, pmids in {
        "train": [*range(1, 50), *leaked],
        "train-matched": [50],
        "dev": SCORED,
    }.items():
        path = folder / "corpora" / "regulatome" / f"{part}.pubtator.gz"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress("".join(map(_pubtator, pmids)).encode()))
    for corpus in ("bionlp_2009", "bionlp_2011_epi", "bionlp_2013_pc"):
        for part, pmids in {"train": range(40, 70), "devel": leaked}.items():
            files = {name: text for pmid in pmids for name, text in _events(pmid).items()}
            write_archive(folder / "corpora" / corpus / f"{part}.tar.gz", files)
    (folder / "corpora" / "five").mkdir()
    unified = "".join(map(_unified, [71, *leaked]))
    path = folder / "corpora" / "five" / "AImed-learning-format.xml.gz"
    path.write_bytes(gzip.compress(f"<corpus>{unified}</corpus>".encode()))
    for part in ("train", "dev", "test"):
        files = {"1.conllu": CONLLU * 4, "1.tree": PENN * 4}
        write_archive(folder / "treebanks" / "craft" / f"{part}.tar.gz", files)
    for part in ("dev", "future_use", "test"):
        files = {
            f"{part}.conllu.stanford": CONLLU * 2,
            f"{part}.trees": PENN * 2,
            f"{part}_per_sentence.pmids": f"2\n{SCORED[0]}\n",
        }
        write_archive(folder / "treebanks" / "genia" / f"{part}.tar.gz", files)
    return folder


def _title_and_abstract(pmid):
    rng = random.Random(pmid)
    return unmark(f"{rng.choice(_TRUE)}\n{rng.choice(_FALSE)}")


def _pubtator(pmid):
    text, mentions = _title_and_abstract(pmid)
    title, abstract = text.split("\n")
    rows = [f"{pmid}\t{a}\t{b}\t{text[a:b]}\tGene\t{gene}\n" for a, b, gene in mentions]
    return f"{pmid}|t|{title}\n{pmid}|a|{abstract}\n{''.join(rows)}{pmid}\tPPI\t1\t2\n\n"


def _unified(pmid):
    return f"""<document origId="{pmid}"><sentence text="It begins here."/>
        <sentence text="Aa binds Bb.">
        <entity id="a" charOffset="0-1" text="Aa"/><entity id="b" charOffset="9-10" text="Bb"/>
        <pair e1="a" e2="b" interaction="True"/></sentence></document>"""


def _events(pmid):
    terms = ["Protein Aa", "Protein Bb", "Protein Cc", "Protein Dd", "Binding binds"]
    return standoff(pmid, _title_and_abstract(pmid)[0], terms, ["E1 Binding:T5 Theme:T1 Theme2:T2"])
