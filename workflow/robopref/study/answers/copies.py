"""The answers of several files together, with nobody counted twice."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from robopref.core.errors import Findings, truncated_list
from robopref.core.ids import ANONYMOUS, normalise_id
from robopref.core.preferences import CONDITION, SIDES
from robopref.study.answers.rows import Columns, each
from robopref.study.tables import Table

NEEDED = {"participant": "str", "block": "str", "item_a": "str", "item_b": "str", "p_a": float}
LONG_ENOUGH_TO_BE_A_COPY = 20  # fewer answers than this can agree by chance


def joined(files: Sequence[tuple[str, Columns]]) -> pd.DataFrame:
    """One table, with the columns `file` and `line`, from each file's name and answers."""
    sizes = [len(answers["line"]) for _, answers in files]
    headings = dict.fromkeys([*NEEDED, *(name for _, own in files for name in own), "line"])
    columns = {}
    for name in headings:
        nothing = np.array("", object) if name.startswith(CONDITION) else np.nan
        parts = zip(files, sizes, strict=True)
        cells = [own[name] if name in own else np.full(size, nothing) for (_, own), size in parts]
        columns[name] = np.concatenate(cells or [[]])
    file = np.repeat(np.arange(len(files)), sizes)
    if "ranking" in columns:  # each file has numbered its own
        columns["ranking"] = pd.Series(columns["ranking"] * len(files) + file).rank(method="dense")
    columns["file"] = np.array([name for name, _ in files], object)[file]
    return pd.DataFrame(columns).astype(NEEDED | {"file": "str", "line": int})


def without_copies(answers: pd.DataFrame, findings: Findings) -> pd.DataFrame:
    """Drop a person's answers in one file where another file has them all, as in a newer export."""
    owners = answers[["participant", "file"]].drop_duplicates()
    in_several = owners["participant"][owners["participant"].duplicated()]
    if in_several.empty:
        return answers
    people, dropped = owners["file"].value_counts().to_dict(), set()
    copies, repeats = defaultdict(list), defaultdict(list)
    for who, files in _contents(answers[answers["participant"].isin(in_several)]).items():
        originals: dict[str, set[int]] = {}
        for name in sorted(files, key=lambda name: (-len(files[name]), -people[name])):
            if copied := [o for o in originals if _is_copy(who, files[name], files[o])]:
                copies[name, copied[0]].append(who or "anonymous")
                dropped.add((who, name))
                continue
            pairs = {pair for pair, _ in files[name]}
            if who and (shared := [o for o, asked in originals.items() if pairs & asked]):
                repeats[name, shared[0]].append(who)
            originals[name] = pairs
    findings.notes += [
        f"{name} repeats answers that are in {other}; they count once "
        f"(participants: {truncated_list(who)})."
        for (name, other), who in copies.items()
    ]
    findings.notes += [
        f"{name} and {other} answer some of the same pairs, and both count (participants: "
        f"{truncated_list(who)}). Remove one if it is another export of the same answers."
        for (name, other), who in repeats.items()
    ]
    rows = zip(answers["participant"].tolist(), answers["file"].tolist(), strict=True)
    return answers[[row not in dropped for row in rows]].reset_index(drop=True)


def doubt_if_doubled(table: Table, findings: Findings) -> None:
    """A file that was joined to itself without its header looks like answers that were repeated."""
    for times in (2, 3):
        length, rest = divmod(len(table), times)
        if rest or not all(cells[length:] == cells[:-length] for cells in table.columns):
            continue
        if length >= LONG_ENOUGH_TO_BE_A_COPY or len(set(table["participant"])) > 1:
            findings.doubts.append(
                f"{table.place(length)}: from here on it repeats its first {length:,} rows "
                "exactly, and they all count. Delete the rest if the file was joined to itself."
            )
            return


def _contents(answers: pd.DataFrame) -> dict[str, dict[str, list[tuple[int, int]]]]:
    """By person and file, a number for the pair of each given answer and one for the answer."""
    answers = answers.dropna(subset="p_a")
    a, b, block = (each(normalise_id, answers[name].tolist()) for name in (*SIDES, "block"))
    ordered, p_a = a < b, answers["p_a"].to_numpy()
    asked = answers.filter(regex=f"^{CONDITION}").assign(
        block=block, low=np.where(ordered, a, b), high=np.where(ordered, b, a)
    )
    pair = asked.groupby(list(asked), sort=False).ngroup().tolist()
    said = pd.factorize(np.where(ordered, p_a, 1 - p_a).round(9))[0].tolist()
    contents: dict[str, dict[str, list[tuple[int, int]]]] = defaultdict(lambda: defaultdict(list))
    people, files = answers["participant"].tolist(), answers["file"].tolist()
    for who, file, answer in zip(people, files, zip(pair, said, strict=True), strict=True):
        contents[who][file].append(answer)
    return contents


def _is_copy(who: str, answers: list[tuple[int, int]], fuller: list[tuple[int, int]]) -> bool:
    if who == ANONYMOUS:
        return len(answers) >= LONG_ENOUGH_TO_BE_A_COPY and answers == fuller[: len(answers)]
    return answers == fuller or Counter(answers) <= Counter(fuller)
