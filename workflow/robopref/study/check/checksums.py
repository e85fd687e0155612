"""The SHA-256 of every file that the analysis reads."""

import hashlib
from collections.abc import Iterable
from functools import partial

import pandas as pd

from robopref.core.ids import natural
from robopref.io.digest import digest, stamp
from robopref.io.store import Cached
from robopref.study.files import File

# Beside a busy thread, `hashlib.file_digest` waits for the interpreter after each small piece.
PIECE = 1 << 24


def checksums(files: Iterable[File], cached: Cached) -> pd.DataFrame:
    """One row a file. `cached` spares those that have not changed since they were last read."""
    rows = [
        (file.name, *cached(digest("sha256", stamp(file.path), file.name), partial(_read, file)))
        for file in sorted(files, key=lambda file: natural(file.name))
    ]
    return pd.DataFrame(rows, columns=["file", "bytes", "sha256"]).astype({"bytes": "Int64"})


def _read(file: File) -> tuple[int | None, str]:
    try:
        with open(file.path, "rb") as stream:
            sha256 = hashlib.sha256()
            while piece := stream.read(PIECE):
                sha256.update(piece)
            return stream.tell(), sha256.hexdigest()
    except OSError:  # the file's own reader says what is wrong
        return None, ""
