"""Where the workflow's own files and the user's cache are."""

import os
from pathlib import Path
from urllib.parse import quote

# The wheel carries a whole copy of the workflow. Jobs put the library's folder on their path, and
# in site-packages that would bring the user's other packages into every conda environment.
_CARRIED = Path(__file__).resolve().parents[1] / "carried"
ROOT = _CARRIED if _CARRIED.is_dir() else _CARRIED.parents[2]
DEMO_STUDY = "+demo"  # as the `study`, it asks for the demo whatever data/ holds


def cache_folder() -> Path:
    """The folder for tools, conda environments and verified downloads, shared by all studies."""
    return Path(os.environ.get("ROBOPREF_CACHE") or "~/.cache/robopref").expanduser().absolute()


def manual_page(name: str) -> Path:
    """Where a page of the manual lies, in a clone or in the installed package.

    Text that may reach a result names `robopref help PAGE` instead, since results hold no paths.
    """
    return ROOT / "docs" / f"{name}.md"


def decoder_file(participant: str) -> str:
    """Where a participant's decoder lies in the results; unusual characters are %-escaped."""
    return f"decoders/{quote(participant, safe='')[:200]}.npz"
