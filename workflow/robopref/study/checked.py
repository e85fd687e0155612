"""What the check hands to the later stages."""

from collections.abc import Collection
from dataclasses import dataclass, field

import pandas as pd

from robopref.core.errors import Findings
from robopref.core.ids import normalise_id
from robopref.core.notes import ATTENTION, UNFINISHED
from robopref.core.preferences import SIDES


@dataclass
class Attention:
    """What the files say of people's attention. Those of whom they say nothing are not listed."""

    passed: dict[str, bool] = field(default_factory=dict)  # all the checks that they answered
    finished: dict[str, bool] = field(default_factory=dict)  # in any export

    def flagged(self) -> dict[str, list[str]]:
        """The people for each of the two flags."""
        marks = {ATTENTION: self.passed, UNFINISHED: self.finished}
        return {flag: [who for who in own if who and not own[who]] for flag, own in marks.items()}


@dataclass
class CheckedStudy:
    """What a study holds, and the one spelling under which each name is shown."""

    findings: Findings
    answers: pd.DataFrame  # with the preferences' columns that apply; only those that were given
    ratings: pd.DataFrame
    listed: pd.DataFrame  # block, item: the candidates in blocks.csv
    found: dict[str, list[str]] = field(default_factory=dict)  # participant: what they have
    items: dict[str, str] = field(default_factory=dict)  # normalised name: spelling
    blocks: dict[str, str] = field(default_factory=dict)
    has: dict[str, bool] = field(default_factory=dict)  # kind of data: whether there is any
    excluded: dict[str, str] = field(default_factory=dict)  # participant: the lab's reason
    covariates: dict[str, dict[str, str]] = field(
        default_factory=dict
    )  # factor: participant: value
    attention: Attention = field(default_factory=Attention)
    screened: list[str] = field(default_factory=list)  # the flags that exclude

    @property
    def left_out(self) -> set[str]:
        """Those whose data the check has already ruled out."""
        return self.findings.failures.keys() | self.excluded

    def answered(self, people: Collection[str]) -> pd.DataFrame:
        """These people's answers, with the columns of the table of preferences."""
        answers = self.answers[self.answers["participant"].isin(people)]
        return self.respelt(answers, *SIDES).assign(decoder="", feedback="answer")

    def respelt(self, table: pd.DataFrame, *item_columns: str) -> pd.DataFrame:
        """The table with its blocks, and the items in these columns, as they are shown."""
        table = table.copy()
        for column, shown in (
            {"block": self.blocks} | dict.fromkeys(item_columns, self.items)
        ).items():
            spelt = {name: shown.get(normalise_id(name), name) for name in table[column].unique()}
            if list(spelt) != list(spelt.values()):
                table[column] = table[column].map(spelt)
        return table
