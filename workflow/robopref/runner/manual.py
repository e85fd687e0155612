"""`robopref help`: the manual's pages in the terminal."""

import sys
from pathlib import Path

from robopref.core.errors import suggest
from robopref.io.locations import manual_page


def show_manual(name: str | None) -> None:
    """Print the page of that name or, without a name, every page's title."""
    folder = manual_page("*").parent
    pages = {path.stem: path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.md"))}
    if name is None:
        for page, text in pages.items():
            print(f"{page:18}{text.splitlines()[0].removeprefix('# ')}")
        print(f"\nRead one with `robopref help PAGE`, or open it in {folder}.")
    elif (page := Path(name).stem) in pages:  # also as the pages' links spell it: docs/PAGE.md
        print(pages[page], end="")
    else:
        hint = f"{suggest(page, pages)}`robopref help` lists the pages."
        sys.exit(f"robopref: the manual has no page '{name}'. {hint}")
