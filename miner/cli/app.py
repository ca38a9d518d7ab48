"""The `miner` command: its subcommands, its messages and its exit codes.

Commands import what they need when they are called, so that `--help` answers at once.
"""

import io
import logging
import signal
import sys

import typer

from miner.cli import mining, querying, training
from miner.cli.output import printable
from miner.errors import MinerError, UsageError, is_interrupt

app = typer.Typer(
    help="Find protein-protein interactions that PubMed reports and BioGRID lacks. "
    "Start with `miner demo`.",
    epilog=mining.NCBI_NOTICE,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(mining.demo)
app.command(epilog=mining.NCBI_NOTICE)(mining.run)
app.command()(mining.refresh)
app.command()(querying.novel)
# A query may open with an SQL comment, which looks like an option.
app.command(context_settings={"ignore_unknown_options": True})(querying.sql)
app.command()(querying.status)
app.command()(training.train)
app.command()(training.evaluate)

_INTERRUPTED = 130


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        return prefix + printable(record.getMessage())


def main(arguments: list[str] | None = None) -> int:
    """Run a command line, by default the process's own, and return its exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter())
    logger = logging.getLogger("miner")
    logger.handlers, logger.propagate = [handler], False
    logger.setLevel(logging.INFO)
    # A scheduler's stop is handled as Ctrl-C is, so that finished work is kept.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    return _invoke(sys.argv[1:] if arguments is None else arguments)


def _invoke(arguments: list[str]) -> int:
    try:
        return app(arguments or ["--help"], "miner", standalone_mode=False) or 0
    except typer.TyperException as error:  # The parser's complaints.
        return _fail(getattr(error, "format_message", error.__str__)(), 2)
    except UsageError as error:
        return _fail(error, 2)
    except Exception as error:
        if is_interrupt(error):
            return _INTERRUPTED
        # Whoever raised one of DuckDB's errors, such as a full disk, has imported it.
        duckdb = sys.modules.get("duckdb")
        if isinstance(error, MinerError | OSError) or (duckdb and isinstance(error, duckdb.Error)):
            return _fail(str(error).partition("\n\nLINE ")[0], 1)
        raise


def _fail(message: object, code: int) -> int:
    typer.echo(f"error: {printable(str(message))}", err=True)
    return code
