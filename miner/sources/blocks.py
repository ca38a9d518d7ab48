"""Reading a stream in blocks that hold whole records."""

from collections.abc import Callable, Iterator
from typing import AnyStr

from miner.errors import InputError
from miner.sources.records import MAX_RECORD

# A record over MAX_RECORD is passed over. Past this, the search for its end is given up.
MAX_UNBROKEN = 4 * MAX_RECORD


def whole_records(
    read: Callable[[int], AnyStr], size: int, last_boundary: Callable[[AnyStr], int], origin: str
) -> Iterator[AnyStr]:
    """Yield all that `read` gives, in blocks of about `size` that end where a record ends.

    `last_boundary` gives the position after a block's last whole record, or 0 if it has none.
    """
    held = read(size)
    while held:
        end = last_boundary(held)
        if not end and len(held) >= MAX_UNBROKEN:
            raise InputError(origin, f"no record ends within {MAX_UNBROKEN >> 20} MB")
        # Doubling keeps the work linear while a long record is held.
        rest = len(held) - end
        more = read(max(size, min(rest, MAX_UNBROKEN - rest)))
        if not more:
            yield held
            return
        if end:
            yield held[:end]
        held = held[end:] + more
