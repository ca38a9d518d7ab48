"""Options that several commands share."""

import re
from datetime import date
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from miner.cli.output import Format
from miner.engine.job import Device

DEFAULT_STORE = Path("miner-store")


def parse_date(text: str | date) -> date:
    """Year first, since 01/02/2026 could be either of two days."""
    parts = re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", str(text).strip())
    try:
        if parts:
            return date(*map(int, parts.groups()))
    except ValueError as error:
        raise BadParameter(f"{text!r} is no date: {error}") from error
    raise BadParameter(f"{text!r} is not a date written as YYYY-MM-DD")


StoreOption = Annotated[Path, Option(metavar="DIR", help="The store's folder.")]
FormatOption = Annotated[Format, Option("--format", case_sensitive=False, help="How to print.")]
JsonOption = Annotated[bool, Option("--json", help="Print the summary as JSON.")]
DeviceOption = Annotated[
    Device,
    Option(case_sensitive=False, help="For the neural model; auto takes a GPU if there is one."),
]
EncoderOption = Annotated[
    str | None, Option(help="The model's encoder: a folder, or a name on the Hugging Face hub.")
]
ModelOption = Annotated[
    Path | None, Option(metavar="DIR", help="A model folder, in place of the shipped one.")
]
