"""Invented PubMed XML, laid out as NLM lays it out."""

PROLOGUE = (
    '<?xml version="1.0" encoding="utf-8"?>\n'
    '<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle, 1st January 2025//EN"'
    ' "http://127.0.0.1:9/pubmed_250101.dtd">\n'
)


def article(
    pmid,
    title="An invented title.",
    abstract="An invented abstract.",
    *,
    version=1,
    revised="2024-01-02",
    retracted=False,
    retracts=(),
    year=2023,
    journal="Journal of Invented Results",
    doi=None,
    types=("Journal Article",),
    in_citation="",
    in_data="",
):
    """One PubmedArticle. Text goes in as it is, so it may hold markup and must escape & and <.

    `abstract` is a string, a dict of label to section, or None. `in_citation` and `in_data` are
    XML to put at the end of MedlineCitation and of PubmedData.
    """
    types = [*types, "Retracted Publication"] if retracted else types
    kinds = "".join(f'<PublicationType UI="D000000">{kind}</PublicationType>' for kind in types)
    own_doi = f'<ArticleId IdType="doi">{doi}</ArticleId>' if doi else ""
    return f"""<PubmedArticle>
  <MedlineCitation Status="MEDLINE" Owner="NLM">
    <PMID Version="{version}">{pmid}</PMID>
    {_date_revised(revised)}
    <Article PubModel="Print">
      <Journal>
        <JournalIssue CitedMedium="Print"><PubDate><Year>{year}</Year></PubDate></JournalIssue>
        <Title>{journal}</Title>
      </Journal>
      <ArticleTitle>{title}</ArticleTitle>
      <Pagination><MedlinePgn>1-9</MedlinePgn></Pagination>
      {_abstract(abstract)}
      <AuthorList CompleteYN="Y"><Author ValidYN="Y"><LastName>Doe</LastName></Author></AuthorList>
      <Language>eng</Language>
      <PublicationTypeList>{kinds}</PublicationTypeList>
    </Article>
    <MedlineJournalInfo><MedlineTA>J Invent Res</MedlineTA></MedlineJournalInfo>
    {links("RetractionOf", retracts)}{in_citation}
  </MedlineCitation>
  <PubmedData>
    <PublicationStatus>ppublish</PublicationStatus>
    <ArticleIdList><ArticleId IdType="pubmed">{pmid}</ArticleId>{own_doi}</ArticleIdList>
    {in_data}
  </PubmedData>
</PubmedArticle>"""


def book(pmid, title="An invented chapter.", abstract="An invented summary.", *, year=2020):
    """One PubmedBookArticle: a chapter, or the whole book if `title` is None."""
    chapter = "" if title is None else f'<ArticleTitle book="b" part="p">{title}</ArticleTitle>'
    return f"""<PubmedBookArticle>
  <BookDocument>
    <PMID Version="1">{pmid}</PMID>
    <ArticleIdList><ArticleId IdType="bookaccession">NBK0</ArticleId></ArticleIdList>
    <Book>
      <BookTitle book="b">The Invented Book</BookTitle><PubDate><Year>{year}</Year></PubDate>
    </Book>
    {chapter}
    <PublicationType UI="D016454">Review</PublicationType>
    {_abstract(abstract)}
  </BookDocument>
</PubmedBookArticle>"""


def links(kind, pmids):
    """A CommentsCorrectionsList that points at `pmids`, such as `links("RetractionIn", [7])`."""
    items = "".join(
        f'<CommentsCorrections RefType="{kind}"><RefSource>J Invent Res</RefSource>'
        f'<PMID Version="1">{pmid}</PMID></CommentsCorrections>'
        for pmid in pmids
    )
    return f"<CommentsCorrectionsList>{items}</CommentsCorrectionsList>" if items else ""


def article_set(*articles, deleted=()):
    """A whole file or EFetch reply."""
    pmids = "".join(f'<PMID Version="1">{pmid}</PMID>' for pmid in deleted)
    records = [*articles, f"<DeleteCitation>{pmids}</DeleteCitation>"] if pmids else articles
    return "\n".join([f"{PROLOGUE}<PubmedArticleSet>", *records, "</PubmedArticleSet>\n"]).encode()


def _date_revised(revised):
    if revised is None:
        return ""
    year, month, day = str(revised).split("-")
    return f"<DateRevised><Year>{year}</Year><Month>{month}</Month><Day>{day}</Day></DateRevised>"


def _abstract(abstract):
    if not abstract:
        return ""
    if isinstance(abstract, str):
        return f"<Abstract><AbstractText>{abstract}</AbstractText></Abstract>"
    sections = "".join(
        f'<AbstractText Label="{label}">{text}</AbstractText>' for label, text in abstract.items()
    )
    return f"<Abstract>{sections}</Abstract>"
