"""What the student's code prints stays in the guest, until the operation ends."""

import io
import sys
from typing import Protocol

MAX_OUTPUT = 4_000_000  # Bytes kept for a whole batch.


class _Sink(io.BytesIO):
    def close(self) -> None:
        """Stay open: students wrap sys.stdout.buffer anew, and the old wrapper closes it."""


SINK = _Sink()  # One for good, since a module that is put back may hold on to it.


def print_to_the_sink() -> None:
    sys.stdout = io.TextIOWrapper(SINK, "utf-8", "replace", "\n", write_through=True)


def take_output() -> bytes:
    """All that was printed since the last time, or one byte more than the limit."""
    if not SINK.tell():
        return b""
    SINK.seek(0)
    output = SINK.read(MAX_OUTPUT + 1)
    SINK.seek(0)
    SINK.truncate()
    return output


class Terminal(Protocol):
    """Where a script prints while it runs."""

    def mark(self) -> object: ...

    def so_far(self) -> str: ...


terminals: list[Terminal] = []


def mark() -> object:
    """Something that is quick to get, and that differs once more has been printed."""
    return terminals[-1].mark() if terminals else SINK.tell()


def so_far() -> str:
    return terminals[-1].so_far() if terminals else SINK.getvalue().decode("utf-8", "replace")
