"""The table of trials that every source of events is turned into, and its checks."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from robopref.core.errors import InputError, count, suggest, truncated_list
from robopref.core.ids import DEFAULT_BLOCK, normalise_id
from robopref.core.preferences import condition_column
from robopref.study.recordings.run import RECOPY, Run
from robopref.study.tables import Table, is_blank

OBSERVATION, STATEMENT = "observation", "statement"
BUTTONS = {"1": 1.0, "true": 1.0, "yes": 1.0, "0": 0.0, "false": 0.0, "no": 0.0}
NAMES = ("block", "comparison", "item", "better", "worse")
HEADINGS = ("onset", "duration", "trial_type", "agreed", *NAMES)
MOST_PAST_THE_END = 0.2  # more than this share is no stray event, but a wrong unit or a cut file


@dataclass(frozen=True)
class Trial:
    """One observation or statement: a row of an events table."""

    place: str  # where it is written, for messages
    kind: str
    onset: float  # seconds; NaN if blank
    run: int = 0
    duration: float = math.nan
    block: str = DEFAULT_BLOCK
    comparison: str = ""
    item: str = ""
    better: str = ""
    worse: str = ""
    agreed: float = math.nan
    conditions: dict[str, str] = field(default_factory=dict)  # under their headings in preferences


@dataclass(frozen=True)
class Comparison:
    """A statement, and the observations of its better and its worse item. Any may be absent."""

    label: Trial  # carries the block, the comparison, both items and the button
    statement: Trial | None
    observations: tuple[Trial, Trial] | None


def word(cell: str) -> str:
    """A keyword or a key as it is meant: `Space.`, `'space'` and full-width letters are `space`."""
    text = unicodedata.normalize("NFKC", cell).casefold().strip("\0 ")
    bare = re.sub(r"^['\"‘“]+|(?<=[0-9])[.,]0+$|[\s'\"’”.,;:!。]+$", "", text)  # noqa: RUF001
    return bare or text.strip("'\"")


def conditions(table: Table, row: int, factors: Sequence[str]) -> dict[str, str]:
    """A row's levels of those factors of `compare.within` that the table has."""
    cells = {name: table[name][row] for name in factors if name in table}
    return {
        condition_column(name): cell * (cell.casefold() != "n/a") for name, cell in cells.items()
    }


def described_trial(
    table: Table, row: int, kind: str, onset: float, factors: Sequence[str]
) -> Trial:
    """A trial with whichever of the standard columns the table has."""
    cells = {}
    for name in NAMES:
        cell = table[name][row] if name in table else ""
        cells[name] = "" if cell.casefold() == "n/a" else cell
    cells["block"] = cells["block"] or DEFAULT_BLOCK
    cells["comparison"] = re.sub(r"^([0-9]+)\.0$", r"\1", cells["comparison"])
    button = table["agreed"][row] if "agreed" in table and kind == STATEMENT else ""
    if not is_blank(button) and word(button) not in BUTTONS:
        raise InputError(table.place(row), f"agreed is '{button}'", "Write 1, 0 or n/a.")
    if kind == STATEMENT and (bool(cells["better"]) != bool(cells["worse"])):
        raise InputError(table.place(row), "names only one of better and worse", "Name both.")
    if cells["better"] and normalise_id(cells["better"]) == normalise_id(cells["worse"]):
        raise InputError(table.place(row), "has one item as better and as worse", "Correct it.")
    agreed = BUTTONS.get(word(button), math.nan)
    levels = conditions(table, row, factors)
    return Trial(
        table.place(row), kind, onset, 0, math.nan, **cells, agreed=agreed, conditions=levels
    )


def check_times(trials: Sequence[Trial], run: Run) -> None:
    """Refuse times that cannot be seconds into this recording."""
    length = run.raw.n_times / run.rate
    timed = sorted((t for t in trials if not math.isnan(t.onset)), key=lambda t: t.onset)
    late = [trial for trial in timed if trial.onset > length]
    if len(late) > max(1, MOST_PAST_THE_END * len(timed)):
        what = f"{count(len(late), 'event')} of {len(timed)} lie past the end of {run.name} "
        what += f"({length:.1f} s), the last at {late[-1].onset:.10g}"
        in_other_unit = late[-1].onset > 20 * length
        cure = "Onsets must be in seconds, not ms or samples."
        raise InputError(
            late[0].place, what, cure if in_other_unit else f"It is cut short. {RECOPY}"
        )
    for trial, following in zip(timed, [*timed[1:], None], strict=True):
        room = (following.onset if following else np.inf) - trial.onset
        if trial.kind == OBSERVATION and trial.duration > min(length, 1.5 * room + 1):
            what = f"a duration of {trial.duration:g} s runs far past the next trial"
            raise InputError(trial.place, what, "Durations must be in seconds, not ms or samples.")
        if following and room == 0 and following.kind == trial.kind:
            raise InputError(
                following.place, "repeats the trial before it", "Remove one of the two."
            )


def into_comparisons(trials: Sequence[Trial]) -> list[Comparison]:
    """Group trials that are in time order. Unnumbered ones are numbered from 1."""
    groups: dict[tuple[int, str, str], list[Trial]] = defaultdict(list)
    number, waiting = 1, 0
    has_statements = any(trial.kind == STATEMENT for trial in trials)
    for trial in trials:
        label = trial.comparison or str(number)
        groups[trial.run, normalise_id(trial.block), label].append(replace(trial, comparison=label))
        waiting += 1
        if trial.kind == STATEMENT or (not has_statements and waiting == 2):
            number, waiting = number + 1, 0
    comparisons = [_comparison(group) for group in groups.values()]
    if len({key[1:] for key in groups}) == len(groups):
        return comparisons
    return [  # every run counts from 1 again
        replace(comparison, label=replace(comparison.label, comparison=f"{run + 1}.{label}"))
        for (run, _, label), comparison in zip(groups, comparisons, strict=True)
    ]


def _comparison(group: Sequence[Trial]) -> Comparison:
    statements = [trial for trial in group if trial.kind == STATEMENT]
    seen = [trial for trial in group if trial.kind == OBSERVATION]
    if len(statements) > 1 or len(seen) > 2:
        what = f"comparison {group[0].comparison} has {count(len(statements), 'statement')} and "
        what += count(len(seen), "observation")
        raise InputError(
            group[-1].place, what, "Give each comparison its own number, and all its rows."
        )
    statement = statements[0] if statements else None
    label, shown = statement or seen[0], {normalise_id(trial.item): trial for trial in seen}
    if not statement and len(shown) == 2:
        label = replace(label, better=seen[0].item, worse=seen[1].item)
    levels = {name: cell for t in (*seen, label) for name, cell in t.conditions.items() if cell}
    label = replace(label, conditions=label.conditions | levels)
    claimed = [normalise_id(label.better), normalise_id(label.worse)]
    for trial in seen if label.better else []:
        if normalise_id(trial.item) not in claimed or len(shown) < len(seen):
            items = [label.better, label.worse]
            what = f"shows {truncated_list(t.item for t in seen)}, "
            what += f"but the statement is about {truncated_list(items)}"
            raise InputError(trial.place, what, f"{suggest(trial.item, items)}Make the two agree.")
    complete = len(seen) == 2 and bool(label.better)
    return Comparison(
        label, statement, (shown[claimed[0]], shown[claimed[1]]) if complete else None
    )
