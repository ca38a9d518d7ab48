"""Finds a job that can mine nothing, before it costs a download or changes the store."""

from contextlib import closing
from pathlib import Path

from miner.engine.job import REMOTE_SOURCES, Job
from miner.errors import InputError
from miner.sources import entrez, files
from miner.sources.scan import checked_window, today
from miner.sources.search import checked_query


def check_sources(job: Job) -> None:
    if job.entrez_url:
        entrez.Entrez(job.entrez_url)
    if job.query is not None:
        checked_query(job.query)
    checked_window(job.since, job.until, today())
    if set(REMOTE_SOURCES).isdisjoint(job.source):
        _require_a_readable_file([Path(source) for source in job.source])


def _require_a_readable_file(paths: list[Path]) -> None:
    errors = []
    while paths:
        path = paths.pop(0)
        try:
            if path.is_dir():
                paths += files.expand(path)
                continue
            with closing(files.cut(*files.expand(path))) as pieces:
                next(pieces, None)
            return
        except InputError as error:
            errors.append(error)
    if errors:
        raise errors[0]
