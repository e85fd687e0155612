"""Speaking on the terminal, beside Snakemake."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from robopref.core.errors import STOPPED, InputError


@contextmanager
def plain_errors() -> Iterator[None]:
    """End the run on bad input or an unwritable folder with its message alone, and no traceback."""
    try:
        yield
    except* (InputError, OSError) as group:
        raise SystemExit("\n".join([STOPPED, *map(str, group.exceptions)])) from None


def say(text: str) -> None:
    """Print a line beside Snakemake's own."""
    print(text, file=sys.stderr, flush=True)
