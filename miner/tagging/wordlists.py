"""The word lists in `words/`."""

from importlib.resources import files


def read_entries(name: str) -> list[str]:
    """Return a list's entries, which commas and line ends separate. `#` starts a comment line."""
    lines = (files(__package__) / "words" / f"{name}.txt").read_text("utf-8").splitlines()
    entries = (entry for line in lines if not line.startswith("#") for entry in line.split(","))
    return [entry.strip() for entry in entries if entry.strip()]
