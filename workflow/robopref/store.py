"""Files passed between jobs: nested records, arrays and tables in one .npz, without pickle."""

import dataclasses
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from robopref.atomic import writing

Recall = Callable[[str, Callable[[], Any]], Any]  # from a key, and how to compute its value


def save(path: str | Path, value: object) -> None:
    """Write JSON-like data that may also hold arrays, data frames and dataclasses."""
    arrays: dict[str, Any] = {}

    def encode(part: Any) -> Any:
        if isinstance(part, np.ndarray):
            arrays[key := f"array{len(arrays)}"] = part
            return {"$array": [key]}
        if isinstance(part, pd.DataFrame):
            return {"$frame": list(part.items())}
        if isinstance(part, pd.Series):
            if pd.api.types.is_numeric_dtype(part):
                return part.to_numpy()
            codes, words = pd.factorize(part, use_na_sentinel=False)
            return {"$text": [codes.astype(np.int32), list(words)]}
        if isinstance(part, np.generic):
            return part.item()
        return {field.name: getattr(part, field.name) for field in dataclasses.fields(part)}

    outline = np.frombuffer(json.dumps(value, default=encode).encode(), np.uint8)
    with writing(path) as partial, partial.open("wb") as stream:
        np.savez(stream, outline=outline, **arrays)


def load(path: str | Path) -> Any:
    """Read what `save` wrote. Dataclasses come back as dictionaries of their fields."""
    with np.load(path, allow_pickle=False) as arrays:

        def decode(part: dict[str, Any]) -> Any:
            match part:
                case {"$array": [str(key)]}:
                    return arrays[key]
                case {"$text": [np.ndarray() as codes, list(words)]}:
                    return pd.array(words, dtype="str")[codes]
                case {"$frame": list(columns)}:
                    return pd.DataFrame(dict(columns))
            return part

        return json.loads(arrays["outline"].tobytes(), object_hook=decode)


@contextmanager
def remembering(folder: str | Path) -> Iterator[Recall]:
    """Give one job a memory, so that it redoes only the parts whose key has changed.

    `recall(key, compute)` returns the stored value or computes it. Entries that the job did not
    ask for are deleted at the end: nothing is kept of a file that has left the study.
    """
    os.makedirs(folder, exist_ok=True)
    used = set()

    def recall(key: str, compute: Callable[[], Any]) -> Any:
        used.add(entry := Path(folder, f"{key}.memo"))
        if not entry.exists():
            save(entry, compute())
        return load(entry)

    yield recall
    for entry in set(Path(folder).glob("*.memo*")) - used:
        entry.unlink()
