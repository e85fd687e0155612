"""A cell that a spreadsheet would run as a formula is written behind an apostrophe."""

import re

FORMULA = r"'*[=+\-@]"
ESCAPE = f"^'(?={FORMULA})"
NUMBER = r"[+-][0-9]+(?:\.[0-9]+)?"
RISKY = re.compile(rf"(?!{NUMBER}\Z){FORMULA}")


def as_text(cell: str) -> str:
    """A cell as it is written, so that no spreadsheet runs it."""
    return f"'{cell}" if RISKY.match(cell) else cell


def as_typed(cell: str) -> str:
    """A cell as it was before `as_text`."""
    return re.sub(ESCAPE, "", cell) if cell.startswith("'") else cell
