"""TOML job files. Their values become the options' defaults, so flags win."""

import difflib
import tomllib
from pathlib import Path
from typing import Any

import typer

from miner.errors import InputError, UsageError


def apply_job_file(context: typer.Context, path: Path | None) -> None:
    if path is None:
        return
    try:
        entries = tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise InputError(path, error.strerror) from error
    except (UnicodeError, tomllib.TOMLDecodeError) as error:
        raise InputError(path, f"not a TOML file in UTF-8: {error}") from error
    options = {
        flag.removeprefix("--"): (option, flag in option.secondary_opts)
        for option in context.command.params
        for flag in (*option.opts, *option.secondary_opts)
        if flag != "--config"
    }
    defaults: dict[str, Any] = {}
    for key, value in entries.items():
        if (name := key.lower().replace("_", "-")) not in options:
            hints = "".join(
                f"; did you mean {n}?" for n in difflib.get_close_matches(name, options, 1)
            )
            raise UsageError(f"{path}: {key!r} is no option of this command{hints}")
        option, negated = options[name]
        if option.name in defaults:
            raise UsageError(f"{path}: {key!r} sets an option that is already set")
        try:
            value = _convert(context, option, value)
        except typer.BadParameter as error:
            raise UsageError(f"{path}: {key}: {error.message}") from error
        defaults[str(option.name)] = not value if negated else value
    context.default_map = defaults


def _convert(context: typer.Context, option: Any, value: object) -> object:
    """Read the value as if it had been typed after its flag."""
    values = value if isinstance(value, list) and option.multiple else [value]
    if any(isinstance(each, list | dict) for each in values):
        raise typer.BadParameter("takes a single value")
    converted = [option.type.convert(str(each), option, context) for each in values]
    converted = [each.expanduser() if isinstance(each, Path) else each for each in converted]
    return converted if option.multiple else converted[0]
