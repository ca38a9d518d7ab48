"""The `miner` command, called as users call it."""

import io
import logging
import signal
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

from miner import connect
from miner.cli.app import main


class Result(NamedTuple):
    code: int
    out: str
    err: str


def miner(*arguments):
    """Run in this process, which is left as it was found."""
    out, err = io.StringIO(), io.StringIO()
    logger, on_term = logging.getLogger("miner"), signal.getsignal(signal.SIGTERM)
    try:
        with redirect_stdout(out), redirect_stderr(err):
            code = main([str(argument) for argument in arguments])
    finally:
        logger.handlers, logger.propagate = [], True
        logger.setLevel(logging.NOTSET)
        signal.signal(signal.SIGTERM, on_term)
    return Result(code, out.getvalue(), err.getvalue())


def spawn(*arguments, **options):
    """Start in a process group of its own."""
    command = [sys.executable, "-m", "miner", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, text=True, start_new_session=True, **pipes | options)


def finish(process):
    out, err = process.communicate(timeout=300)
    return Result(process.returncode, out, err)


def rows(store, sql, **settings):
    with connect(store, **settings) as connection:
        return connection.sql(sql).fetchall()
