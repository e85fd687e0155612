"""stimuli/blocks.csv: each block's candidates, target and scene."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from robopref.names import DEFAULT_BLOCK, fold, person
from robopref.problems import Findings, Problem, suggest
from robopref.study.files import File, only_one
from robopref.study.table_files import read_table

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
    listings = []
    settled: dict[tuple[str, ...], str] = {}  # a block has one scene, and one target a person
    with findings.collecting():
        for file in only_one(files):
            table = read_table(file, "item", "role")
            columns = [table.get("block", DEFAULT_BLOCK), table["item"], table["role"]]
            columns += [table.get("scene"), table.get("participant")]
            for row, (block, item, role, scene, who) in enumerate(zip(*columns, strict=True)):
                scene, who = ("" if cell.casefold() == "n/a" else cell for cell in (scene, who))
                one = Listing(
                    block, item, fold(role), scene, person(who), table.name, table.lines[row]
                )
                with findings.collecting(one.participant):
                    _check(one, table.place(row), settled)
                    listings.append(one)
    return pd.DataFrame(listings, columns=Listing._fields).astype({"line": int})


def _check(one: Listing, place: str, settled: dict[tuple[str, ...], str]) -> None:
    if not one.block or not one.item:
        raise Problem(place, "has an empty cell", "Fill in the block and the item in every row.")
    if one.role not in ROLES:
        cure = f"{suggest(one.role, ROLES)}Write candidate or target."
        raise Problem(place, f"the role '{one.role}' is unknown", cure)
    claims: dict[tuple[str, ...], str] = (
        {("scene", fold(one.block)): one.scene} if one.scene else {}
    )
    if one.role == "target":
        claims["target", fold(one.block), one.participant] = one.item
    for key, value in claims.items():
        if fold(settled.setdefault(key, value)) != fold(value):
            what = f"block '{one.block}' already has the {key[0]} '{settled[key]}'"
            raise Problem(place, what, "Keep one of the two.")
