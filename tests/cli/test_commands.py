import csv
import io
import json
import subprocess
import sys
from datetime import date, timedelta

import pytest

from miner.cli.output import print_table
from tests.command import miner
from tests.lab import BIOGRID, claim
from tests.pubmed import article


@pytest.fixture
def mined(lab):
    lab.run(
        lab.jsonl(
            "a.jsonl", {1: claim("MDM2", "p53"), 2: "The kinase TBK1 directly interacts with OPTN."}
        )
    )
    lab.run(lab.jsonl("b.jsonl", {3: "The protein USP7 interacts with FOXM1."}))
    return lab


def listed(lab, *options):
    result = lab.ask("novel", "--format", "json", *options)
    assert result.code == 0, result.err
    return sorted(row["pmid"] for row in json.loads(result.out))


def assert_one_line(result, code, *words):
    assert (result.code, result.out) == (code, "")
    assert result.err.splitlines()[-1].startswith("error: ")
    assert "Traceback" not in result.err
    assert all(word in result.err.splitlines()[-1] for word in words), result.err


@pytest.mark.parametrize("command", [[], ["run"]])
def test_help_has_ncbis_notice_and_loads_nothing_heavy(command):
    script = (
        f"import sys; from miner.cli.app import main; main({[*command, '--help']});"
        "assert not {'torch', 'ray', 'duckdb', 'pyarrow'} & set(sys.modules)"
    )
    out = subprocess.run([sys.executable, "-c", script], check=True, capture_output=True, text=True)
    assert "Disclaimer and Copyright" in " ".join(out.stdout.split())


def test_the_demo_finds_the_stated_interactions_and_none_of_the_decoys(lab, monkeypatch):
    monkeypatch.chdir(lab.folder)
    result = miner("demo", "--workers", "0")
    assert result.code == 0
    assert "SQSTM1 interacts with KEAP1" in result.out
    assert "synthetic" in result.out
    lab.store = lab.folder / "miner-demo-store"
    query = "SELECT symbol_a || ' ' || symbol_b FROM novel"
    ranked = [pair for (pair,) in lab.rows(query, min_probability=0)]
    stated = {"OPTN TBK1", "SQSTM1 KEAP1", "PLK1 CEP55", "FOXM1 USP7", "FOXO3 SIRT1"}
    assert set(ranked[:5]) == stated
    assert 3 <= len(lab.rows(query)) <= 5 < len(ranked)
    assert_one_line(miner(*lab.arguments(lab.jsonl("a.jsonl", {1: ""}))), 1, "demo")


def test_novel_filters_by_status_gene_run_and_day(mined):
    assert listed(mined) == [2, 3]
    assert listed(mined, "--status", "ALL") == [1, 2, 3]
    assert listed(mined, "--status", "known_new_paper,curated") == [1]
    for name in ("usp7", "HAUSP", "7874"):
        assert listed(mined, "--gene", name) == [3]
    assert listed(mined, "--since", "2") == [3]
    assert listed(mined, "--since", date.today() - timedelta(1)) == [2, 3]
    assert listed(mined, "--since", date.today() + timedelta(1)) == []
    assert listed(mined, "--prior", "0.0001") == []
    assert listed(mined, "--prior", "0.0001", "--min-probability", "0") == [2, 3]


def test_novel_is_ranked_with_whole_sentences_and_says_what_is_in_force(mined):
    result = mined.ask("novel")
    probabilities = [float(line.split()[2]) for line in result.out.splitlines()[1:]]
    assert len(probabilities) == 2
    assert probabilities == sorted(probabilities, reverse=True)
    assert "The kinase TBK1 directly interacts with OPTN.\n" in result.out
    assert "prior 0.05" in result.err
    assert BIOGRID.name in result.err


def test_sql_prints_json_that_any_parser_takes(mined):
    query = """SELECT pmid, [1, 2] AS l, 'NaN' AS t, 'nan'::DOUBLE AS n, DATE '2026-01-02' AS d
        FROM documents ORDER BY 1 DESC"""
    out = json.loads(mined.ask("sql", query, "--format", "json").out, parse_constant=pytest.fail)
    assert out == [
        {"pmid": n, "l": [1, 2], "t": "NaN", "n": None, "d": "2026-01-02"} for n in (3, 2, 1)
    ]
    assert json.loads(mined.ask("sql", "FROM documents WHERE false", "--format", "json").out) == []


def test_a_papers_text_stays_text_in_a_spreadsheet_and_a_terminal(lab):
    lab.run(lab.jsonl("a.jsonl", {1: '=HYPERLINK("x"), [red]'}))
    query = "SELECT abstract, -1 AS n, chr(27) || '[2J' AS control FROM documents"
    [row] = csv.DictReader(io.StringIO(lab.ask("sql", query, "--format", "csv").out))
    assert (row["abstract"], row["n"]) == ('\'=HYPERLINK("x"), [red]', "-1")
    table = lab.ask("sql", query).out
    assert "[red]" in table
    assert "\x1b" not in table


def test_a_query_may_open_with_a_comment(mined):
    assert mined.ask("sql", "-- Why.\nSELECT 1 AS n", "--format", "csv").out.split() == ["n", "1"]


def test_on_a_narrow_terminal_each_sentence_gets_its_own_lines(monkeypatch, capsys):
    monkeypatch.setenv("COLUMNS", "30")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    print_table(["a", "b", "sentence"], [["TBK1", "OPTN", "TBK1 directly phosphorylates OPTN."]])
    lines = capsys.readouterr().out.splitlines()
    assert lines == ["a     b", "TBK1  OPTN", "    TBK1 directly", "    phosphorylates OPTN."]


def test_status_tells_contents_versions_and_outcomes(mined):
    mined.run(mined.folder / "missing.xml", mined.folder / "a.jsonl", code=3)
    facts = json.loads(mined.ask("status", "--json").out)
    assert (facts["documents"], facts["novel"], facts["biogrid"]) == (3, 2, BIOGRID.name)
    assert [run["outcome"] for run in facts["runs"]] == ["done", "done", "partial"]
    assert "missing.xml" in mined.ask("status").out


def test_a_run_ends_with_its_funnel_and_times(lab):
    out = miner(*lab.arguments(lab.jsonl("a.jsonl", {1: claim("MDM2", "p53")}))).out
    words = " ".join(out.split())
    assert "documents 1 mentions 2 triplets 1 survivors 1 pairs 1 novel 0" in words
    assert all(f"{stage} " in out.splitlines()[-1] for stage in ("read", "tag", "network", "write"))


@pytest.mark.parametrize(
    ("options", "word"),
    [
        (("--prior", "0"), "--prior"),
        (("--prior", "1"), "--prior"),
        (("--prior", "nan"), "--prior"),
        (("--prior", "often"), "--prior"),
        (("--gate", "2"), "--gate"),
        (("--query", "p53"), "--source pubmed"),
        (("--source", "pubmed", "--since", "01/02/2026"), "YYYY-MM-DD"),
        (("--organism", "dragon"), "dragon"),
        (("--ray-address", "127.0.0.1:9"), "--workers 0"),
        (("--wrokers", "2"), "--workers"),
    ],
)
def test_wrong_usage_gets_one_line_and_makes_no_store(lab, options, word):
    loopback = ("--entrez-url", "http://127.0.0.1:9", "--bulk-url", "http://127.0.0.1:9")
    result = miner(*lab.arguments(lab.jsonl("a.jsonl", {1: ""})), *options, *loopback)
    assert_one_line(result, 2, word)
    assert not lab.store.exists()


def test_a_missing_cut_off_or_wrong_file_gets_one_line_and_changes_no_row(mined):
    before, cut = mined.contents(), mined.xml("cut.xml", article(1), article(2))
    cut.write_bytes(cut.read_bytes()[:-300])
    for source in (mined.folder / "missing.xml", cut, BIOGRID):
        assert_one_line(miner(*mined.arguments(source)), 1, source.name)
    for option in ("--biogrid", "--genes", "--names", "--words", "--model"):
        for wrong in (cut, mined.folder / "missing"):
            result = miner(*mined.arguments(mined.folder / "a.jsonl"), option, wrong)
            assert_one_line(result, 1, wrong.name)
    assert mined.contents() == before


def test_a_bad_question_gets_one_line(mined):
    assert_one_line(mined.ask("sql", "SELEKT 1"), 1, "SELEKT")
    assert_one_line(mined.ask("sql", "FROM nowhere", "--format", "json"), 1, "nowhere")
    assert_one_line(
        mined.ask("sql", "SELECT title::INT FROM documents", "--format", "csv"), 1, "INT"
    )
    assert_one_line(mined.ask("novel", "--prior", "1.5"), 2, "prior")
    assert_one_line(mined.ask("novel", "--gene", "x' OR true --"), 2, "no gene")
    assert_one_line(mined.ask("novel", "--status", "new"), 2, "novel")
    assert_one_line(mined.ask("novel", "--since", "2026"), 2, "runs are 1 to 2")
    assert_one_line(miner("novel", "--store", mined.folder / "nothing"), 1, "no store")
