"""stimuli/blocks.csv: each block's candidates, target and scene."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pandas as pd

from robopref.core.errors import Findings, InputError, suggest
from robopref.core.ids import DEFAULT_BLOCK, normalise_id, person
from robopref.study.files import File, only_one
from robopref.study.table_files import read_table
from robopref.study.tables import Table

ROLES = ("candidate", "target")


class Listing(NamedTuple):
    """One row of blocks.csv. An empty `participant` means everyone."""

    block: str
    item: str
    role: str
    scene: str
    participant: str
    file: str
    line: int


def read_blocks(files: Sequence[File], findings: Findings) -> pd.DataFrame:
    """The rows of blocks.csv, as a table with the columns of `Listing`."""
    return listings_of((read_table(file, "item", "role") for file in files), findings)


def listings_of(tables: Iterable[Table], findings: Findings) -> pd.DataFrame:
    """The same from tables, of which there may be one."""
    listings = []
    settled: dict[tuple[str, ...], str] = {}  # a block has one scene, and one target a person
    with findings.collecting():
        for table in only_one(list(tables)):
            columns = [table.get("block", DEFAULT_BLOCK), table["item"], table["role"]]
            columns += [table.get("scene"), table.get("participant")]
            for row, (block, item, role, scene, who) in enumerate(zip(*columns, strict=True)):
                scene, who = ("" if cell.casefold() == "n/a" else cell for cell in (scene, who))
                listing = Listing(
                    block,
                    item,
                    normalise_id(role),
                    scene,
                    person(who),
                    table.name,
                    table.lines[row],
                )
                with findings.collecting(listing.participant):
                    _check(listing, table.place(row), settled)
                    listings.append(listing)
    return pd.DataFrame(listings, columns=Listing._fields).astype({"line": int})


def _check(listing: Listing, place: str, settled: dict[tuple[str, ...], str]) -> None:
    if not listing.block or not listing.item:
        raise InputError(place, "has an empty cell", "Fill in the block and the item in every row.")
    if listing.role not in ROLES:
        cure = f"{suggest(listing.role, ROLES)}Write candidate or target."
        raise InputError(place, f"the role '{listing.role}' is unknown", cure)
    claims: dict[tuple[str, ...], str] = (
        {("scene", normalise_id(listing.block)): listing.scene} if listing.scene else {}
    )
    if listing.role == "target":
        claims["target", normalise_id(listing.block), listing.participant] = listing.item
    for key, value in claims.items():
        if normalise_id(settled.setdefault(key, value)) != normalise_id(value):
            what = f"block '{listing.block}' already has the {key[0]} '{settled[key]}'"
            raise InputError(place, what, "Keep one of the two.")
