"""Speaking on the terminal, beside Snakemake."""

import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from robopref.core.errors import STOPPED, InputError

LONGEST_LINE = 280


@contextmanager
def plain_errors() -> Iterator[None]:
    """End the run on bad input or an unwritable folder with its message alone, and no traceback."""
    try:
        yield
    except* (InputError, OSError) as group:
        raise SystemExit("\n".join([STOPPED, *map(str, group.exceptions)])) from None


def say(text: str) -> None:
    """Print beside Snakemake's own lines. A very long line is folded, but never within a word."""
    fold = partial(
        textwrap.fill,
        width=LONGEST_LINE,
        subsequent_indent="    ",
        break_long_words=False,
        break_on_hyphens=False,
    )
    lines = (fold(line) if len(line) > LONGEST_LINE else line for line in text.split("\n"))
    print("\n".join(lines), file=sys.stderr, flush=True)
