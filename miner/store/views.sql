-- The public views. views.py first defines what they read: the `stored` schema, and the macros
-- prior(), min_probability() and gate().

CREATE MACRO posterior(llr) AS 1 / (1 + exp(-llr) * (1 - prior()) / prior());

CREATE VIEW stored.retracted AS
SELECT DISTINCT pmid FROM stored.retractions ANTI JOIN stored.hidden USING (shard, record);

CREATE VIEW documents AS
SELECT
    pmid, title, abstract, year, journal, doi, publication_types,
    pmid IN (FROM stored.retracted) AS retracted, version, revised
FROM stored.documents ANTI JOIN stored.hidden USING (shard, record);

CREATE VIEW mentions AS
SELECT * EXCLUDE (shard, record) FROM stored.mentions ANTI JOIN stored.hidden USING (shard, record);

CREATE VIEW triplets AS
SELECT * EXCLUDE (shard, record), posterior(bn_llr) AS bn_probability, bn_llr >= gate() AS survivor
FROM stored.triplets ANTI JOIN stored.hidden USING (shard, record);

-- Hidden evidence too, since a pair was first seen in a copy that may now be hidden.
CREATE VIEW stored.history AS
SELECT
    mined.*,
    posterior(llr) AS probability,
    hidden.shard IS NULL AS stands
FROM stored.evidence AS mined
ANTI JOIN stored.retracted USING (pmid)
LEFT JOIN stored.hidden USING (shard, record);

CREATE VIEW evidence AS
SELECT
    pmid, sentence, gene_a, gene_b, symbol_a, symbol_b, mention_a, mention_b, word, kind,
    posterior(bn_llr) AS bn_probability, posterior(rerank_llr) AS rerank_probability, probability,
    sentence_offset, offset_a, offset_b, word_offset, candidates_a, candidates_b
FROM stored.history
WHERE stands;

CREATE VIEW interactions AS
WITH pairs AS MATERIALIZED (
    SELECT
        gene_a,
        gene_b,
        -- The best sentence alone decides, so that weak co-mentions never add up.
        arg_max(
            struct_pack(symbol_a, symbol_b, probability, pmid, sentence, word, kind),
            (llr, -pmid, -offset_a, -offset_b)
        ) FILTER (stands) AS best,
        count(DISTINCT pmid) FILTER (stands) AS papers,
        list(DISTINCT pmid) FILTER (stands AND probability >= min_probability()) AS convincing,
        list(DISTINCT struct_pack(candidates_a, candidates_b)) FILTER (stands) AS readings,
        coalesce(min(run) FILTER (probability >= min_probability()), min(run)) AS first_run
    FROM stored.history JOIN stored.shards USING (shard)
    GROUP BY gene_a, gene_b
    HAVING papers > 0
),
-- Every pair of genes that the names could mean.
readings AS (
    SELECT DISTINCT gene_a, gene_b, least(a, b) AS low, greatest(a, b) AS high
    FROM (
        SELECT gene_a, gene_b, a, unnest(others) AS b
        FROM (
            SELECT gene_a, gene_b, unnest(names.candidates_a) AS a, names.candidates_b AS others
            FROM (SELECT gene_a, gene_b, unnest(readings) AS names FROM pairs)
        )
    )
),
known AS (
    SELECT
        readings.gene_a,
        readings.gene_b,
        bool_or(physical) AS physical,
        bool_or(ortholog) AS ortholog,
        bool_or(genetic) AS genetic,
        flatten(list(pmids)) AS pmids
    FROM readings JOIN stored.known_pairs AS biogrid ON biogrid.gene_a = low AND biogrid.gene_b = high
    GROUP BY ALL
)
SELECT
    gene_a, gene_b, best.symbol_a, best.symbol_b, best.probability, papers,
    CASE
        WHEN physical AND list_has_all(pmids, coalesce(convincing, [best.pmid])) THEN 'curated'
        WHEN physical THEN 'known_new_paper'
        WHEN ortholog THEN 'known_ortholog'
        WHEN genetic THEN 'genetic_only'
        ELSE 'novel'
    END AS status,
    runs.started AS first_seen, first_run, best.pmid, best.sentence, best.word, best.kind
FROM pairs LEFT JOIN known USING (gene_a, gene_b) JOIN runs ON runs.run = first_run;

CREATE VIEW novel AS
FROM interactions
WHERE status = 'novel' AND probability >= min_probability()
ORDER BY probability DESC, gene_a, gene_b;
