"""Whether the study's files agree with one another on who took part and what was shown."""

from collections.abc import Collection, Iterable, Mapping

import pandas as pd

from robopref.names import fold, lookalikes
from robopref.problems import Findings, Problem, some, suggest
from robopref.study import limits


def check_people(places: Mapping[str, str], findings: Findings) -> None:
    """IDs such as `01` and `1` may be one person or two, so neither is used until that is clear."""
    for group in lookalikes(places):
        spelt = " and ".join(f"'{who}' ({places[who]})" for who in group)
        for who in group:
            what = f"the IDs {spelt} differ only by letter case or leading zeros"
            cure = "Spell them alike if they are one person, and clearly apart if not."
            findings.add(Problem(places[who], what, cure), who)


def spellings(*sources: Iterable[str]) -> dict[str, str]:
    """How each folded name is shown: as the first source that has it most often spells it."""
    shown: dict[str, str] = {}
    for names in sources:
        counts = pd.Series(list(names), dtype="str").value_counts().sort_index()
        for name in counts.sort_values(ascending=False, kind="stable").index:
            shown.setdefault(fold(name), name)
    return shown


def check_items(
    mentions: pd.DataFrame, described: Mapping[str, Collection[str]], findings: Findings
) -> None:
    """Name each item that lacks a kind of description that others in its block have.

    `mentions` has participant, block, item, role and place. `described` has the items with a
    video, a trajectory and so on. One person's slip fails that person; a gap that several
    people meet is the study's.
    """
    with findings.collecting():
        items = set(mentions["item"].map(fold)).union(*(map(fold, v) for v in described.values()))
        limits.enforce("the study", len(items), limits.ITEMS, "items", "Split it by blocks.")
    if len(items) > limits.ITEMS:
        return
    mentions = mentions.assign(key=mentions["item"].map(fold))
    folded = {kind: set(map(fold, names)) for kind, names in described.items()}
    for _, block in mentions.groupby(mentions["block"].map(fold), sort=False):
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
        for group in lookalikes(block["key"]):
            if not any(names.issuperset(group) for names in folded.values()):
                rarest = block["key"][block["key"].isin(group)].value_counts().index[-1]
                what = f"the items {some(group)} differ only by leading zeros"
                _blame(
                    block[block["key"] == rarest],
                    what,
                    "Spell them alike, or clearly apart.",
                    findings,
                )


def _blame(uses: pd.DataFrame, what: str, cure: str, findings: Findings) -> None:
    people = uses["participant"].unique()
    findings.add(Problem(uses["place"].iloc[0], what, cure), people[0] if len(people) == 1 else "")
