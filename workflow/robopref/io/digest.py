"""Short digests that change whenever a value or a file does."""

import hashlib
import json
import os


def digest(*values: object) -> str:
    """Twelve hexadecimal digits that stand for JSON-like values."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:12]


def stamp(path: str) -> str:
    """A digest of a file's state, taken without reading it.

    The change time catches a replacement that keeps the size and the modification time, as
    `cp -p`, rsync and unzip can: no ordinary program is able to set it.
    """
    try:
        status = os.stat(path)
    except OSError:
        return "unreadable"
    return digest(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def checksum(path: str | os.PathLike[str]) -> str:
    """The SHA-256 of a file's content."""
    with open(path, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
