"""Files passed between jobs: dataclasses, arrays and tables in one .npz, without pickle."""

import dataclasses
import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints, overload

import numpy as np
import pandas as pd

from robopref.io.atomic import writing
from robopref.io.digest import digest

Cached = Callable[[str, Callable[[], Any]], Any]  # from a key, and how to compute its value
Value = TypeVar("Value")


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
        return {
            field.name: member
            for field in dataclasses.fields(part)
            if (member := getattr(part, field.name)) is not None or field.default is not None
        }

    outline = np.frombuffer(json.dumps(value, default=encode).encode(), np.uint8)
    with writing(path) as partial, partial.open("wb") as stream:
        np.savez(stream, outline=outline, **arrays)


@overload
def load(path: str | Path) -> Any: ...
@overload
def load(path: str | Path, kind: type[Value]) -> Value: ...
def load(path: str | Path, kind: Any = Any) -> Any:
    """Read what `save` wrote, as a value of the type `kind`, such as `list[Outcome[Decoded]]`."""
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

        return rebuild(json.loads(arrays["outline"].tobytes(), object_hook=decode), kind)


def rebuild(plain: Any, kind: Any, variables: Mapping[Any, Any] | None = None) -> Any:
    """Turn dictionaries and lists back into the dataclasses and tuples that `kind` declares."""
    if not isinstance(plain, dict | list):
        return plain
    variables = variables or {}
    kind = variables.get(kind, kind)
    origin, inner = get_origin(kind) or kind, get_args(kind)
    if origin in (Union, UnionType):
        return rebuild(plain, next(part for part in inner if part is not NoneType), variables)
    if isinstance(plain, list):
        members = [rebuild(part, inner[0] if inner else Any, variables) for part in plain]
        return (
            tuple(members) if origin is tuple else members if origin in (list, Sequence) else plain
        )
    if isinstance(origin, type) and dataclasses.is_dataclass(origin):
        bound = dict(zip(getattr(origin, "__parameters__", ()), inner, strict=False))
        hints = _hints(origin)
        return origin(**{name: rebuild(part, hints[name], bound) for name, part in plain.items()})
    return (
        {key: rebuild(part, inner[-1], variables) for key, part in plain.items()}
        if inner
        else plain
    )


@contextmanager
def disk_cache(folder: str | Path, code: str = "") -> Iterator[Cached]:
    """Let one job redo only those parts of its work whose key, or whose `code` digest, has changed.

    `cached(key, compute)` returns the stored value or computes it. Entries that the job did not
    ask for are deleted at the end: nothing is kept of a file that has left the study.
    """
    os.makedirs(folder, exist_ok=True)
    used = set()

    def cached(key: str, compute: Callable[[], Any]) -> Any:
        used.add(entry := Path(folder, f"{digest(code, key)}.memo"))
        if not entry.exists():
            save(entry, compute())
        return load(entry)

    yield cached
    for entry in set(Path(folder).glob("*.memo*")) - used:
        entry.unlink()


_hints = cache(get_type_hints)
