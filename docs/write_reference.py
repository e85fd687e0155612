"""Write settings.md and tables.md from their declarations: ./run python docs/write_reference.py"""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from robopref.core.tables import STAGES
from robopref.study.settings import schema

SETTINGS = """\
# Settings

Settings go into the study's `study.yaml`, where a key such as `eeg.task` is written
`eeg: {task: preference}`. `config/config.yaml` holds the defaults, and the command line overrides
both: `--config seed=1 artifacts='{max_bad_fraction: 1}'`. An unknown key is refused, with
the nearest known one. Values are read as typed, so `007` and `no` need no quotes.

`docs/write_reference.py` writes this page from `workflow/schemas/config.schema.yaml`.

| key | default | meaning |
|---|---|---|
"""
TABLES = """\
# The result tables

Tables are tab-separated UTF-8, with `n/a` for what does not apply. Text that a spreadsheet would
run as a formula, such as an item called `=1+1`, is written with a leading apostrophe.
[`robopref.read_results`](library.md#reading-a-results-folder) reads them with the types given here.

`docs/write_reference.py` writes this page from `workflow/robopref/core/tables/`.
"""


def setting_rows(rule: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    """A table row for each setting."""
    for key, inner in rule["properties"].items():
        if "properties" in inner:
            yield from setting_rows(inner, f"{prefix}{key}.")
            continue
        default = "" if inner["default"] is None else f"`{json.dumps(inner['default'])}`"
        choices = ", ".join(f"`{choice}`" for choice in inner.get("enum", []) if choice)
        meaning = inner["description"] + (f" One of {choices}." if choices else "")
        yield f"| `{prefix}{key}` | {default} | {meaning} |\n"


def table_sections() -> Iterator[str]:
    """A heading for each stage, and the columns of each of its tables."""
    for stage in STAGES:
        yield f"\n## {str(stage.__doc__).rstrip('.')}\n"
        for table in stage.TABLES:
            yield f"\n### {table.path}\n\n{table.meaning}\n\n"
            yield "| column | type | meaning |\n|---|---|---|\n"
            for name, column in table.columns.items():
                heading = f"`{name}1`, `{name}2`, …" if column.numbered else f"`{name}`"
                yield f"| {heading} | {column.kind} | {column.meaning} |\n"
            if table.others:
                yield f"| any other | {table.others.kind} | {table.others.meaning} |\n"


def pages() -> dict[str, str]:
    """The text of each page, by its file's name."""
    return {
        "settings.md": SETTINGS + "".join(setting_rows(schema())),
        "tables.md": TABLES + "".join(table_sections()),
    }


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8")
