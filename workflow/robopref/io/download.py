"""Fetching a file, verified and cached.

Any part of an address may be a password or a token, so nothing here prints one, or lets a library.
"""

import os
import re
import time
from pathlib import Path

import pooch

from robopref.core.errors import InputError
from robopref.core.progress import Meter
from robopref.io.atomic import writing
from robopref.io.locations import cache_folder

HUGGING_FACE = "https://huggingface.co/"
WAITS_S = (1, 3, 9)  # before each further attempt
PASSING_STATUSES = (408, 429, 500, 502, 503, 504)
WEB_PAGE = re.compile(rb"(?is)(\xef\xbb\xbf)?\s*(?=<).*<(!doctype html|html|head|body|script)\b")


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
    if url.startswith(HUGGING_FACE) and (mirror := os.environ.get("HF_ENDPOINT")):
        url = f"{mirror.rstrip('/')}/{url.removeprefix(HUGGING_FACE)}"

    def transfer(_name: str, scratch: str, _pooch: object) -> None:
        _transfer(name, url, scratch)
        with open(scratch, "rb") as stream:
            start = stream.read(4096)
        if not start or (WEB_PAGE.match(start) and not name.lower().endswith((".html", ".htm"))):
            sent = "a web page, such as one to sign in," if start else "nothing"
            cure = "Give an address that leads straight to the file, then run again."
            raise InputError(name, f"the server sent {sent} in the place of the file", cure)

    try:
        pooch.retrieve(name, sha256, path.name, path.parent, downloader=transfer)  # it logs `name`
    except InputError:
        raise
    except ValueError:
        what = f"the download does not have the sha256 {sha256}, so it was discarded"
        raise InputError(name, what, "Run again, or correct the address or the checksum.") from None
    return path


def _transfer(name: str, url: str, path: str) -> None:
    # Asking for no compression lets the HTTP library hold the body to its Content-Length.
    client = pooch.HTTPDownloader(
        progressbar=Meter("MB", unit=1 << 20),
        chunk_size=1 << 20,
        timeout=120,
        headers={"Accept-Encoding": "identity"},
    )
    for wait in (0, *WAITS_S):
        time.sleep(wait)
        try:
            client(url, path, None)
        except ValueError:
            reason = "the address is malformed"
            break
        except OSError as error:
            if not hasattr(error, "response"):  # the disk's, and not the HTTP library's
                raise
            status = getattr(error.response, "status_code", None)
            reason = f"the server answered {status}" if status else type(error).__name__
            if status and status not in PASSING_STATUSES:
                break
        else:
            return
    cure = "Check the address and the network, then run again."
    raise InputError(name, f"the download failed ({reason})", cure)
