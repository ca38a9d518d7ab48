"""Failures that a user can act on. The command line shows each as one line, with no traceback."""


class MinerError(Exception):
    """Something failed, and the message says what and why."""


class UsageError(MinerError):
    """The options contradict each other or the store."""


class InputError(MinerError):
    """A file cannot be read as what it should be."""

    def __init__(self, file: object, cause: object) -> None:
        super().__init__(str(file), str(cause))

    def __str__(self) -> str:
        return ": ".join(self.args)


class ServiceError(MinerError):
    """A remote service did not deliver, even after retries. A later run may succeed."""


def is_interrupt(error: BaseException) -> bool:
    """Whether Ctrl-C caused this. DuckDB turns one that it sees into an error of its own."""
    return isinstance(error, KeyboardInterrupt) or str(error).startswith("Query interrupted")
