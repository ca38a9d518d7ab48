"""TOML job files. Their values become the options' defaults, so flags win."""

import difflib
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

import typer

from miner.errors import InputError, UsageError

# Room for the paths of about ten thousand sources.
MAX_CHARACTERS = 1_000_000


def apply_job_file(context: typer.Context, path: Path | None) -> None:
    if path is None:
        return
    options = {
        flag.removeprefix("--"): (option, flag in option.secondary_opts)
        for option in context.command.params
        for flag in (*option.opts, *option.secondary_opts)
        if flag != "--config"
    }
    defaults: dict[str, Any] = {}
    for key, value in _read(path).items():
        try:
            option, negated = options[_option_name(key, value, options)]
            if option.name in defaults:
                raise typer.BadParameter("sets an option that is already set")
            converted = _convert(context, option, value)
        except typer.BadParameter as error:
            cause = error.message.removeprefix("Value error, ")
            raise UsageError(f"{path}: {key}: {cause}") from error
        defaults[str(option.name)] = not converted if negated else converted
    context.default_map = defaults


def _read(path: Path) -> dict[str, Any]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_CHARACTERS + 1)
        if len(text) > MAX_CHARACTERS:
            raise InputError(path, f"a job file has at most {MAX_CHARACTERS:,} characters")
        return tomllib.loads(text)
    except OSError as error:
        raise InputError(path, error.strerror) from error
    except (ValueError, RecursionError) as error:
        raise InputError(path, f"not a TOML file in UTF-8: {error}") from error


def _option_name(key: str, value: object, names: Collection[str]) -> str:
    if isinstance(value, dict):
        raise typer.BadParameter("a job file has no [sections]; put each option at the top level")
    name = key.lower().replace("_", "-").removeprefix("--")
    if name not in names:
        hint = "".join(f"; did you mean {n}?" for n in difflib.get_close_matches(name, names, 1))
        raise typer.BadParameter(f"no such option{hint}")
    return name


def _convert(context: typer.Context, option: Any, value: object) -> object:
    """Read the value as if it had been typed after its flag."""
    if not option.multiple:
        return option.process_value(context, _as_typed(option, value))
    values = value if isinstance(value, list) else [value]
    return option.process_value(context, [_as_typed(option, each) for each in values])


def _as_typed(option: Any, value: object) -> str:
    if isinstance(value, list | dict):
        raise typer.BadParameter("takes a single value")
    if isinstance(value, bool) and not option.is_flag:
        raise typer.BadParameter("takes a value, not true or false")
    if not (text := str(value).strip()):
        raise typer.BadParameter("is empty; leave the line out for the default")
    # No shell has seen this text.
    return str(Path(text).expanduser()) if text.startswith("~/") else text
