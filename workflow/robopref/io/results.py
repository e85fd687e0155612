"""Reading a results folder."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import pandas as pd

from robopref.core.errors import InputError, suggest
from robopref.core.items import Items
from robopref.core.schema import TableSchema
from robopref.core.tables import SCHEMAS, video
from robopref.io import store, tsv


class ResultTables(Mapping[str, pd.DataFrame]):
    """Result tables by name, such as `ranking/ranks`. Each is read when it is first asked for."""

    def __init__(self, paths: Mapping[str, str | Path]) -> None:
        self._paths, self._read = paths, dict[str, pd.DataFrame]()

    def __getitem__(self, name: str) -> pd.DataFrame:
        schema = schema_of(name)
        if name not in self._paths:
            raise KeyError(f"These results have no {schema.path}: the study gives it no data.")
        if name not in self._read:
            self._read[name] = tsv.read(self._paths[name], schema)
        return self._read[name]

    def __contains__(self, name: object) -> bool:
        return name in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)

    def __repr__(self) -> str:
        return f"ResultTables({list(self)})"


def read_results(folder: str | Path) -> ResultTables:
    """The tables of a results folder, as data frames by name: `results["ranking/ranks"]`.

    IDs stay text, as they were typed. `n/a` becomes NaN in numbers, and "" in text.

    Raises:
        InputError: if the folder holds no result table.
    """
    paths = {name: Path(folder, schema.path).expanduser() for name, schema in SCHEMAS.items()}
    if not (present := {name: path for name, path in paths.items() if path.is_file()}):
        hint = "Give the folder that holds report.html."
        raise InputError(str(folder), "holds no result tables", hint)
    return ResultTables(present)


def schema_of(name: str) -> TableSchema:
    """The declaration of the table of this name."""
    if name not in SCHEMAS:
        raise KeyError(f"There is no result table '{name}'. {suggest(name, SCHEMAS)}".strip())
    return SCHEMAS[name]


def load_items(described: Sequence[str], embeddings: Sequence[str] = ()) -> Items:
    """What earlier jobs found out about the items. A study has one or no file of each kind."""
    items = store.load(described[0], Items) if described else Items()
    return items.with_embeddings(tsv.read(embeddings[0], video.EMBEDDINGS)) if embeddings else items
