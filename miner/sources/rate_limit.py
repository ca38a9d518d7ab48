"""Keeps requests below a rate, as the server counts them."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic, sleep

# A server whose clock runs a little slow must still see a whole second.
_SECOND = 1.02


def now() -> float:
    """The limiter's clock. Deadlines use it too, so that they count its waits."""
    return monotonic()


class RateLimiter:
    """Gives out turns, one at a time, at most `per_second` of them in any second."""

    def __init__(self, per_second: int) -> None:
        self._gap = _SECOND / per_second
        self._ends: deque[float] = deque(maxlen=per_second)
        self._next_turn = monotonic()

    def pause(self, seconds: float) -> None:
        """Give no turn for that long."""
        self._next_turn = max(self._next_turn, monotonic() + seconds)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wait until a request may be sent. The request must end inside the block."""
        sleep(max(0.0, self._next_turn - monotonic()))
        self.pause(self._gap)
        try:
            yield
        finally:
            # Even spacing is not enough: a request that is delayed on its way arrives close to
            # the next ones. Only the end of a request shows that the server has counted it.
            self._ends.append(monotonic())
            if len(self._ends) == self._ends.maxlen:
                self._next_turn = max(self._next_turn, self._ends[0] + _SECOND)
