"""Write settings.md from the schema: ./run python docs/write_settings.py"""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from robopref.planning.settings import schema

INTRODUCTION = """\
# Settings

`config/config.yaml` holds the defaults. A study's `study.yaml` overrides them, and the command line
overrides both: `--config seed=1 artifacts='{max_bad_fraction: 1}'`. An unknown key is refused, with
the nearest known one. Values are read as typed, so `007` and `no` need no quotes.

`docs/write_settings.py` writes this page from `workflow/schemas/config.schema.yaml`.

| key | default | meaning |
|---|---|---|
"""


def rows(rule: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    """A table row for each setting."""
    for key, inner in rule["properties"].items():
        if "properties" in inner:
            yield from rows(inner, f"{prefix}{key}.")
            continue
        default = "" if inner["default"] is None else f"`{json.dumps(inner['default'])}`"
        choices = ", ".join(f"`{choice}`" for choice in inner.get("enum", []) if choice)
        meaning = inner["description"] + (f" One of {choices}." if choices else "")
        yield f"| `{prefix}{key}` | {default} | {meaning} |\n"


if __name__ == "__main__":
    Path(__file__).with_name("settings.md").write_text(INTRODUCTION + "".join(rows(schema())))
