"""The Arrow tables that pass between stages. The store's files and `schemas/` follow from these."""

import pyarrow as pa


def _column(name: str, kind: pa.DataType, description: str) -> pa.Field:
    return pa.field(name, kind, metadata={"description": description})


_GENE = pa.int64()
_PMID = _column("pmid", pa.int64(), "PubMed id of the paper.")
SHARD = _column("shard", pa.int64(), "The shard that holds this copy of the paper.")
RECORD = _column("record", pa.int32(), "Row of the paper in its shard's documents.")

GIVEN_MENTION = pa.struct(
    [("start_offset", pa.int32()), ("end_offset", pa.int32()), ("gene", _GENE)]
)

DOCUMENTS = pa.schema(
    [
        _PMID,
        _column("version", pa.int16(), "PMID version; 1 where the source has none."),
        _column("revised", pa.date32(), "NLM's DateRevised; NULL where the source has none."),
        _column("title", pa.string(), "Title; empty if there is none."),
        _column("abstract", pa.string(), "All sections, without labels; empty if there is none."),
        _column("year", pa.int16(), "Year of publication."),
        _column("journal", pa.string(), "Title of the journal or book."),
        _column("doi", pa.string(), "The paper's own DOI."),
        _column("publication_types", pa.list_(pa.string()), "NLM's publication types."),
        _column("retracted", pa.bool_(), "Whether the record itself is marked as retracted."),
        _column("retracts", pa.list_(pa.int64()), "Papers that this record is a retraction of."),
        _column("deleted", pa.bool_(), "True if the row is no paper, but NLM's deletion of one."),
        _column(
            "given_mentions",
            pa.list_(GIVEN_MENTION),
            "Gene mentions that came with the text; NULL if the tagger is to find them.",
        ),
    ]
)

MENTIONS = pa.schema(
    [
        RECORD,
        _PMID,
        _column("start_offset", pa.int32(), "First character in title + ' ' + abstract, from 0."),
        _column("end_offset", pa.int32(), "One past the last character."),
        _column("mention", pa.string(), "The name as written."),
        _column("gene", _GENE, "Entrez id of the likeliest gene."),
        _column("symbol", pa.string(), "That gene's symbol."),
        _column("candidates", pa.list_(_GENE), "Every plausible gene, the likeliest first."),
    ]
)

FEATURES = pa.schema(
    [
        _column("interactor", pa.string(), "The interaction word in lower case."),
        _column("d1", pa.int16(), "Words between the triplet's first two elements."),
        _column("d2", pa.int16(), "Words between its last two elements."),
        _column("order", pa.string(), "The word is before, between or after the proteins."),
        _column("comma", pa.string(), "Whether each of the two gaps holds one: nn, ny, yn or yy."),
        _column("prep", pa.string(), "The preposition within 3 words after the word, or none."),
        _column("not", pa.bool_(), "The span holds not, incapable or unable."),
        _column("which", pa.bool_(), "The span holds which."),
        _column("but", pa.bool_(), "The span holds but."),
        _column("breaker", pa.bool_(), "The span holds a word that opens a clause, such as when."),
        _column("conditional", pa.bool_(), "If or whether stands within 3 words before the span."),
        _column(
            "number_of_interactors",
            pa.string(),
            "high if the span, widened by 3 words, holds several interaction words; else low.",
        ),
    ]
)

_CLAIM = [
    RECORD,
    _PMID,
    _column("gene_a", _GENE, "The lower Entrez id."),
    _column("gene_b", _GENE, "The higher Entrez id."),
    _column("offset_a", pa.int32(), "start_offset of gene_a's mention."),
    _column("offset_b", pa.int32(), "start_offset of gene_b's mention."),
    _column("word", pa.string(), "The interaction word as written."),
    _column("word_offset", pa.int32(), "Where the word starts in title + ' ' + abstract."),
    _column("kind", pa.string(), "What the word states: binding, phosphorylation, ..."),
]
_BN_LLR = _column("bn_llr", pa.float64(), "The network's calibrated log-likelihood ratio.")

TRIPLETS = pa.schema([*_CLAIM, *FEATURES, _BN_LLR])

EVIDENCE = pa.schema(
    [
        *_CLAIM,
        _column("sentence", pa.string(), "The sentence that holds both mentions."),
        _column("sentence_offset", pa.int32(), "Where it starts in title + ' ' + abstract."),
        _column("symbol_a", pa.string(), "Symbol of gene_a."),
        _column("symbol_b", pa.string(), "Symbol of gene_b."),
        _column("mention_a", pa.string(), "gene_a's name as written."),
        _column("mention_b", pa.string(), "gene_b's name as written."),
        _column("candidates_a", pa.list_(_GENE), "Every plausible reading of mention_a."),
        _column("candidates_b", pa.list_(_GENE), "Every plausible reading of mention_b."),
        _BN_LLR,
        _column("rerank_llr", pa.float64(), "The reranker's ratio; NULL with --no-rerank."),
        _column("llr", pa.float64(), "The final log-likelihood ratio, from both models."),
    ]
)

GENES = pa.schema(
    [
        _column("gene", _GENE, "Entrez id."),
        _column("symbol", pa.string(), "Current symbol: gene_info's, or else BioGRID's."),
        _column("synonyms", pa.list_(pa.string()), "Other symbols, from both sources."),
        _column("description", pa.string(), "Full name; NULL if gene_info lacks the gene."),
        _column("designations", pa.list_(pa.string()), "Other long names."),
        _column("gene_type", pa.string(), "gene_info's type_of_gene; NULL if it lacks the gene."),
    ]
)

KNOWN_PAIRS = pa.schema(
    [
        _column("gene_a", _GENE, "The lower Entrez id."),
        _column("gene_b", _GENE, "The higher Entrez id."),
        _column("physical", pa.bool_(), "BioGRID has physical evidence for these very genes."),
        _column("genetic", pa.bool_(), "BioGRID has genetic evidence for these very genes."),
        _column("ortholog", pa.bool_(), "BioGRID has physical evidence under an orthologue's id."),
        _column("pmids", pa.list_(pa.int64()), "Papers behind the physical evidence."),
    ]
)
