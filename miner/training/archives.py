"""Corpora as they are published: archives of small text files."""

import tarfile
from pathlib import Path

from miner.errors import InputError


def read_archive(path: Path, *suffixes: str) -> dict[str, str]:
    """Return the text of each member that ends in one of `suffixes`, by file name."""
    try:
        with tarfile.open(path) as archive:
            return {
                Path(member.name).name: content.read().decode()
                for member in archive
                if member.name.endswith(suffixes) and (content := archive.extractfile(member))
            }
    except (OSError, EOFError, tarfile.TarError) as error:
        raise InputError(path, error) from error
