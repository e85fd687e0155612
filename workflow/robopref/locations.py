"""Where the workflow's own files and the user's cache are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def cache_folder() -> Path:
    """The folder for tools, conda environments and verified downloads, shared by all studies."""
    return Path(os.environ.get("ROBOPREF_CACHE") or "~/.cache/robopref").expanduser().absolute()
