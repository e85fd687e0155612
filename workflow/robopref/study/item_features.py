"""stimuli/features.csv: numbers that describe each item."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from robopref.core.errors import Findings, InputError, count, truncated_list, unreadable_as
from robopref.core.ids import normalise_id
from robopref.study.files import File, only_one
from robopref.study.table_files import read_table
from robopref.study.tables import Table

TOTAL, MEAN = r"(?i)(grand )?totals?:?|sum(me)?:?|gesamt", r"(?i)(mean|average|avg|mittelwert):?"


def read_features(files: Sequence[File], findings: Findings) -> pd.DataFrame:
    """The column `item` and one column for each feature; no rows if there is no usable file."""
    with findings.collecting():
        for file in only_one(files):
            with unreadable_as(file.name, "Save it again as CSV."):
                return features_of(read_table(file, "item"), findings)
    return pd.DataFrame({"item": []}, dtype="str")


def features_of(table: Table, findings: Findings) -> pd.DataFrame:
    """The same from a table."""
    headings = table.numeric_headings("item", findings)
    numbers = pd.DataFrame({name: table.numbers(name) for name in headings}).dropna(
        axis=1, how="all"
    )
    if numbers.empty:
        raise InputError(table.name, "has no features", "Add numeric columns, or remove the file.")
    features = numbers.assign(item=table["item"])[["item", *numbers]]
    summaries = _summary_rows(features["item"], numbers)
    for row in features.index[summaries]:
        findings.notes.append(f"{table.place(row)}: left out the row '{features['item'][row]}'.")
    features, numbers = features[~summaries], numbers[~summaries]
    for row in features.index[numbers.isna().any(axis=1) | (features["item"] == "")]:
        raise InputError(table.place(row), "has an empty cell", "Give every item every feature.")
    features = features.drop_duplicates()
    for row in features.index[features["item"].map(normalise_id).duplicated()]:
        what = f"describes '{features['item'][row]}' a second time"
        raise InputError(table.place(row), what, "Keep one row for each item.")
    about = f"{count(len(features), 'item')} with the features {truncated_list(numbers, 12)}"
    findings.understood.append(f"{table.name}: {about}.")
    return features.reset_index(drop=True)


def _summary_rows(items: pd.Series, numbers: pd.DataFrame) -> pd.Series:
    """A spreadsheet's totals and means. `average` may also name an item, so its numbers decide."""
    totals, means = items.str.fullmatch(TOTAL), items.str.fullmatch(MEAN)
    others = numbers[~totals & ~means]
    averaged = (np.isclose(numbers, others.mean(), rtol=0.01) | numbers.isna()).all(axis=1)
    below = items.index > others.index.max()
    return totals | (means & averaged & below & (len(others) > 2))
