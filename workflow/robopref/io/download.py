"""Fetching a file, verified and cached."""

import re
from pathlib import Path

import pooch

from robopref.core.errors import InputError
from robopref.io.atomic import writing
from robopref.io.locations import cache_folder


def download(name: str, url: str, sha256: str, destination: str) -> None:
    """Put the file at `destination`, or raise a problem and leave nothing there.

    A file with a checksum is kept in the shared cache and linked, so it is fetched once for all
    studies. Nothing vouches for a file without one, so it stays with the results that use it.
    """
    with writing(destination) as partial:
        if sha256:
            partial.symlink_to(cached(name, url, sha256))
        else:
            _fetch(name, url, None, partial)


def cached(name: str, url: str, sha256: str) -> Path:
    """The file in the shared cache."""
    return _fetch(name, url, sha256, cache_folder() / "downloads" / sha256)


def _fetch(name: str, url: str, sha256: str | None, path: Path) -> Path:
    # Asking for no compression lets the HTTP library hold the body to its Content-Length.
    client = pooch.HTTPDownloader(
        chunk_size=1 << 20, timeout=120, headers={"Accept-Encoding": "identity"}
    )
    try:
        pooch.retrieve(url, sha256, path.name, path.parent, downloader=client)
    except OSError as error:  # the HTTP library's errors are of this kind
        reason = re.sub(r"(?<=//)[^/\s]*@|\?[^\s)']+", "", str(error))  # passwords and tokens
        cure = "Check the address, the network and the free disk space, then run again."
        raise InputError(name, f"the download failed ({reason})", cure) from error
    except ValueError as error:
        what = f"the download does not have the sha256 {sha256}, so it was discarded"
        raise InputError(
            name, what, "Run again, or correct the address or the checksum."
        ) from error
    return path
