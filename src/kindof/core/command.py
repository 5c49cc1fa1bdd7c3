"""How the process is set up for any command, and how a command ends."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from kindof.core.errors import KindofError
from kindof.core.terminal import note

_OBJECTS_BETWEEN_COLLECTIONS = 100_000
"""At Python's own 700, much of a large input's time goes on searching rows and answers for cycles, in vain."""


@contextmanager
def as_command() -> Iterator[None]:
    """Bad input and Ctrl-C end in one line and the status 1. A reader that stops, as `head` does, is no error."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # Spares the last search, through everything that was imported.
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise SystemExit(0) from None
    except (KindofError, OSError) as error:
        note(f"Error: {error}")
        raise SystemExit(1) from None
    except KeyboardInterrupt:
        note("Aborted!")
        raise SystemExit(1) from None
