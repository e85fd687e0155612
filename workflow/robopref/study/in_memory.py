"""Data frames in the place of a study's files. They go through the same readers and checks."""

import warnings
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from robopref.core.errors import Findings, InputError, suggest
from robopref.core.ids import ANONYMOUS, normalise_id, person, tidy
from robopref.core.items import Items
from robopref.core.methods import FEEDBACK_ORDER
from robopref.core.preferences import SIDES, Preferences
from robopref.study.answers.reader import AnswerReader
from robopref.study.blocks import listings_of
from robopref.study.check.agreement import (
    check_items,
    check_people,
    check_space,
    mentions_of,
    spellings,
)
from robopref.study.checked import CheckedStudy
from robopref.study.factors import check_conditions
from robopref.study.item_features import features_of, read_features
from robopref.study.participants import check_register, register_of
from robopref.study.stimuli import StimulusFiles
from robopref.study.tables import Table
from robopref.study.trajectories import trajectories_of
from robopref.trajectories.measure import measure

KIND = ["decoder", "feedback"]
Value = TypeVar("Value")


def read_frames(
    answers: pd.DataFrame,
    features: pd.DataFrame | None,
    trajectories: Mapping[str, pd.DataFrame] | None,
    blocks: pd.DataFrame | None,
    settings: Mapping[str, Any],
) -> tuple[Preferences, Items]:
    """Whatever the check would stop the run or fail a participant for is raised."""
    findings = Findings()
    paths = _by_name("trajectories", trajectories or {})
    read = StimulusFiles(
        listings_of([] if blocks is None else [as_table("blocks", blocks)], findings),
        read_features([], findings)
        if features is None
        else features_of(as_table("features", features), findings),
        trajectories_of(paths, findings),
        scenes={},
    )
    said = _preferences(as_table("answers", answers), settings, findings)
    findings.raise_any()
    described = read.described()
    check_items(mentions := mentions_of(read.blocks, said), described, findings)
    check_people(
        dict.fromkeys(set(said["participant"].tolist()) - {ANONYMOUS}, "answers"), findings
    )
    space = settings["group"]["space"]
    check_space(space, {"features": features is not None, "trajectories": bool(paths)}, findings)
    if said["p_a"].isna().all():
        cure = next(iter(findings.doubts), "Fill in `choice` or `p_a`.")
        findings.add(InputError("answers", "holds no answer", cure))
    check_conditions([said], settings["compare"]["within"], findings)
    _speak(findings)

    study = CheckedStudy(findings, said.dropna(subset="p_a"), pd.DataFrame(), read.candidates())
    study.items = spellings(*described.values(), read.blocks["item"], mentions["item"])
    study.blocks = spellings(read.blocks["block"], mentions["block"])
    table = study.respelt(study.answers, *SIDES).drop(columns=["file", "line"])
    return Preferences.of(table, study.respelt(study.listed, "item")), measure(read)[0]


def read_register(
    participants: pd.DataFrame | None, factors: Sequence[str], preferences: Preferences
) -> tuple[Preferences, dict[str, dict[str, str]]]:
    """The preferences of those whom the list does not exclude, and its covariates."""
    findings, people = Findings(), preferences.table["participant"]
    tables = [] if participants is None else [as_table("participants", participants)]
    check_register(register := register_of(tables, factors, findings), set(people), findings)
    _speak(findings)
    return Preferences.of(preferences.table[~people.isin(register.excluded)]), register.covariates


def as_table(name: str, frame: pd.DataFrame) -> Table:
    """The frame as a file of it would be read. A named index counts as a column."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError(name, f"is a {type(frame).__name__}", "Give a pandas DataFrame.")
    if any(frame.index.names) and not set(frame.index.names) & set(frame.columns):
        frame = frame.reset_index()
    frame = frame.reset_index(drop=True).dropna(how="all")
    columns = []
    for _, cells in frame.items():
        codes, distinct = pd.factorize(cells)  # a gap is -1
        columns.append(np.array([*map(as_text, distinct.tolist()), ""], object)[codes].tolist())
    lines = (frame.index + 2).tolist()  # as in a file, whose first line is the header
    return Table(name, [tidy(str(heading)) for heading in frame.columns], columns, lines)


def as_text(value: Any) -> str:
    """A cell as it was typed: a column of IDs with a gap is read as floats, which 7.0 betrays."""
    if pd.isna(value):
        return ""
    whole = isinstance(value, float | np.floating) and float(value).is_integer()
    return str(int(value)) if whole else tidy(str(value))


def by_participant(given: Mapping[Any, Value]) -> dict[str, Value]:
    """The mapping under participants' IDs, which must be there and clearly differ."""
    named = _by_name("epochs", given)
    people, findings = {person(name): value for name, value in named.items()}, Findings()
    if not people or ANONYMOUS in people or len(people) < len(named):
        raise InputError("epochs", "needs one ID for each person", 'Give {"07": epochs, ...}.')
    check_people(dict.fromkeys(people, "epochs"), findings)
    findings.raise_any()
    return people


def study_of_comparisons(tables: Sequence[pd.DataFrame]) -> CheckedStudy:
    """A study of EEG alone, from each person's comparisons."""
    none = pd.DataFrame(columns=["participant", "block", "item", *SIDES, "p_a"])
    study = CheckedStudy(
        Findings(), none.drop(columns="item"), pd.DataFrame(), none[["block", "item"]]
    )
    study.items = spellings(item for t in tables for item in (*t["better"], *t["worse"]))
    study.blocks = spellings(block for table in tables for block in table["block"])
    return study


def _speak(findings: Findings) -> None:
    """Raise the problems, and warn of all else that the check would print."""
    findings.raise_any()
    for note in (*findings.doubts, *findings.notes):
        warnings.warn(note, stacklevel=4)


def _preferences(table: Table, settings: Mapping[str, Any], findings: Findings) -> pd.DataFrame:
    """Answers, or the rows of a preferences.tsv, whose decoders and feedback are kept apart."""

    def read(rows: Table, decoder: str = "", feedback: str = "answer") -> pd.DataFrame:
        reader = AnswerReader(settings, findings)
        reader.add_answers(rows)
        return reader.result().answers.assign(decoder=decoder, feedback=feedback)

    if not all(name in table for name in KIND):
        return read(table)
    kinds, parts = defaultdict(list), []
    columns = (table[name] for name in (*KIND, "participant"))
    for row, (decoder, feedback, who) in enumerate(zip(*columns, strict=True)):
        kinds[decoder.replace("n/a", ""), feedback, who in ("n/a", ANONYMOUS)].append(row)
    for (decoder, feedback, anonymous), rows in kinds.items():
        if feedback not in FEEDBACK_ORDER:
            hint = f"{suggest(feedback, FEEDBACK_ORDER)}Keep it as preferences.tsv has it."
            raise InputError(table.place(rows[0]), f"the feedback '{feedback}' is unknown", hint)
        own = table.take(rows).without(*KIND, *["participant"] * anonymous)
        parts.append(read(own, decoder, feedback))
    if not parts:
        raise InputError(table.name, "holds no answer", "Do the epochs name `better` and `worse`?")
    return pd.concat(parts).sort_values("line", ignore_index=True)


def _by_name(argument: str, given: Mapping[Any, Value]) -> dict[str, Value]:
    if not isinstance(given, Mapping):
        raise InputError(argument, f"is a {type(given).__name__}", "Give a dictionary by name.")
    named = {as_text(name): value for name, value in given.items()}
    if len(set(map(normalise_id, named))) < len(given):
        raise InputError(argument, "has one name twice", "Spell them clearly apart.")
    return named
