"""Writing so that a file either is whole or does not exist."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PARTIAL = ".partial"


@contextmanager
def writing(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` if the block ends without an error."""
    partial = Path(f"{path}{PARTIAL}")
    partial.parent.mkdir(parents=True, exist_ok=True)
    partial.unlink(missing_ok=True)
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: str | Path, text: str) -> None:
    """Write UTF-8 text, whole or not at all."""
    with writing(path) as partial:
        partial.write_text(text, encoding="utf-8")
