"""Whether the study's files agree with one another on who took part and what was shown."""

import difflib
import re
from collections.abc import Collection, Iterable, Mapping

import pandas as pd

from robopref.core.errors import Findings, InputError, suggest, truncated_list
from robopref.core.ids import ANONYMOUS, lookalikes, normalise_id
from robopref.study import limits

MENTION = ["participant", "block", "item", "role", "place"]
COMPARED = "compared"  # the role of an item in an answer or an event
ENOUGH_MENTIONS = 100
RARE, MOST_SLIPS = 0.1, 50


def check_people(places: Mapping[str, str], findings: Findings) -> None:
    """IDs such as `01` and `1` may be one person or two, so neither is used until that is clear."""
    for group in lookalikes(places):
        spelt = " and ".join(f"'{who}' ({places[who]})" for who in group)
        for who in group:
            what = f"the IDs {spelt} differ only by letter case or leading zeros"
            cure = "Spell them alike if they are one person, and clearly apart if not."
            findings.add(InputError(places[who], what, cure), who)


def spellings(*sources: Iterable[str]) -> dict[str, str]:
    """How each folded name is shown: as the first source that has it most often spells it."""
    shown: dict[str, str] = {}
    for names in sources:
        counts = pd.Series(list(names), dtype="str").value_counts().sort_index()
        for name in counts.sort_values(ascending=False, kind="stable").index:
            shown.setdefault(normalise_id(name), name)
    return shown


def mentions_of(
    blocks: pd.DataFrame, answers: pd.DataFrame, shown: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Where each participant first meets each item of each block.

    Of the many answers that mention an item, those of a few people say all that is needed.
    """
    parts = [blocks]
    for table, columns in ((answers, ("item_a", "item_b")), (shown, ("better", "worse"))):
        if table is not None:  # as categories, names are compared by number
            coded = table.astype(dict.fromkeys(["participant", "block", *columns], "category"))
            parts += [coded.assign(item=coded[column]) for column in columns]
    firsts = [blocks.drop_duplicates(MENTION[:4])] + [
        part[(part["participant"] == ANONYMOUS) | ~part.duplicated(MENTION[:3])]
        .groupby(["block", "item"])
        .head(ENOUGH_MENTIONS)
        .assign(role=COMPARED)
        for part in parts[1:]
    ]
    placed = [
        part
        if "place" in part
        else part.assign(place=part["file"].astype("str") + ", line " + part["line"].astype("str"))
        for part in firsts
    ]
    return pd.concat([part[MENTION] for part in placed], ignore_index=True).astype("str")


def check_space(space: str | None, has: Mapping[str, bool], findings: Findings) -> None:
    """A space that is asked for by name needs its kind of stimuli."""
    if space and space != "learnt" and not has.get({"video": "videos"}.get(space, space)):
        what = f"is '{space}', but the study has no such files in stimuli/"
        findings.add(InputError("group.space", what, "Add them, or remove the setting."))


def check_items(
    mentions: pd.DataFrame, described: Mapping[str, Collection[str]], findings: Findings
) -> None:
    """Name each item that lacks a kind of description that others in its block have.

    `mentions` has participant, block, item, role and place. `described` has the items with a
    video, a trajectory and so on. One person's slip fails that person; a gap that several
    people meet is the study's.
    """
    with findings.collecting():
        items = set(mentions["item"].map(normalise_id)).union(
            *(map(normalise_id, v) for v in described.values())
        )
        limits.enforce("the study", len(items), limits.ITEMS, "items", "Split it by blocks.")
    if len(items) > limits.ITEMS:
        return
    mentions = mentions.assign(key=mentions["item"].map(normalise_id))
    folded = {kind: set(map(normalise_id, names)) for kind, names in described.items()}
    for _, block in mentions.groupby(mentions["block"].map(normalise_id), sort=False):
        for kind, names in folded.items():
            needing = block[block["role"] != "target"] if kind == "video" else block
            has = needing["key"].isin(names)
            for _, uses in needing[~has & has.any()].groupby("key", sort=False):
                item = uses["item"].iloc[0]
                what = f"'{item}' has no {kind}, though other items of its block have one"
                _blame(
                    uses,
                    what,
                    f"{suggest(item, described[kind])}Add it, or correct the name.",
                    findings,
                )
        _doubt_misspelt(block, set().union(*folded.values()), findings)
        for group in lookalikes(block["key"].unique()):
            if not any(names.issuperset(group) for names in folded.values()):
                rarest = block["key"][block["key"].isin(group)].value_counts().index[-1]
                what = f"the items {truncated_list(group)} differ only by leading zeros"
                _blame(
                    block[block["key"] == rarest],
                    what,
                    "Spell them alike, or clearly apart.",
                    findings,
                )


def _doubt_misspelt(block: pd.DataFrame, described: set[str], findings: Findings) -> None:
    """An item that hardly anyone met, and whose name is nearly that of one that many did."""
    met = block["key"].value_counts()
    rare = met[(met <= max(1, RARE * met.max())) & (met < met.max())]
    if len(rare) > MOST_SLIPS:
        return
    listed = described.union(block.loc[block["role"] != COMPARED, "key"])
    for key in rare.index.difference(list(listed)):
        near = difflib.get_close_matches(key, met.index.difference(rare.index), 1, cutoff=0.65)
        if near and re.sub(r"\d+", "#", near[0]) != re.sub(r"\d+", "#", key):
            use, usual = (block[block["key"] == name].iloc[0] for name in (key, near[0]))
            findings.doubts.append(
                f"{use['place']}: the item '{use['item']}' hardly occurs. Did you mean "
                f"'{usual['item']}'? If not, list it in stimuli/blocks.csv."
            )


def _blame(uses: pd.DataFrame, what: str, cure: str, findings: Findings) -> None:
    people = uses["participant"].unique()
    findings.add(
        InputError(uses["place"].iloc[0], what, cure), people[0] if len(people) == 1 else ""
    )
