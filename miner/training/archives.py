"""Corpora as they are published: archives of small text files."""

import tarfile
from pathlib import Path

from miner.errors import InputError


class Members(dict[str, str]):
    """Texts by file name. One that is asked for and missing is the archive's fault."""

    path: Path

    def __missing__(self, name: str) -> str:
        raise InputError(self.path, f"the archive lacks {name}")


def read_archive(path: Path, *suffixes: str) -> Members:
    """Return the text of each member that ends in one of `suffixes`, by file name."""
    try:
        with tarfile.open(path) as archive:
            members = Members(
                (Path(member.name).name, content.read().decode())
                for member in archive
                if member.name.endswith(suffixes) and (content := archive.extractfile(member))
            )
    except (OSError, EOFError, UnicodeError, tarfile.TarError) as error:
        raise InputError(path, error) from error
    members.path = path
    return members
