"""The memory and the time that a job asks a cluster for, from the size of what it reads."""

import math
import os
from collections.abc import Callable, Mapping
from typing import Any

UNPACKED = {".xdf": 8, ".set": 8, ".xlsx": 8}  # formats that are loaded whole, and how they swell

Files = Mapping[str, str]  # name in the study: path


def needs(
    files: Files | Callable[[Any], Files] | None = None,
    *,
    mem_mb: int,
    minutes: int,
    mem_per_input_mb: float = 0,
    minutes_per_input_mb: float = 0,
) -> dict[str, Callable[..., int]]:
    """A rule's `resources`: a base, and more for each megabyte of its inputs and study `files`.

    Both double with each further attempt.
    """

    def megabytes(wildcards: Any, inputs: Any) -> float:
        read = {path: path for path in map(str, inputs)}
        read |= files(wildcards) if callable(files) else files or {}
        return sum(_megabytes(*file) for file in read.items())

    def amount(base: int, rate: float) -> Callable[..., int]:
        def of_job(wildcards: Any, input: Any, attempt: int) -> int:
            size = megabytes(wildcards, input) if rate else 0
            return math.ceil(base + rate * size) << (attempt - 1)

        return of_job

    return {
        "mem_mb": amount(mem_mb, mem_per_input_mb),
        "runtime": amount(minutes, minutes_per_input_mb),
    }


def _megabytes(name: str, path: str) -> float:
    """A file that an earlier job has yet to make counts as empty."""
    size = os.path.getsize(path) if os.path.isfile(path) else 0
    return size / 1e6 * UNPACKED.get(os.path.splitext(name)[1].lower(), 1)
