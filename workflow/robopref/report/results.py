"""The result tables, and the part of them that the report leads with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from robopref.core.frames import stack
from robopref.core.ids import DEFAULT_BLOCK
from robopref.core.methods import FEEDBACK_ORDER, HEADLINE_DECODER, HEADLINE_RANKER
from robopref.core.preferences import headline
from robopref.io.digest import digest
from robopref.io.results import schema_of
from robopref.report.style import FEEDBACK, labels
from robopref.report.wording import quoted

ALSO_UNANSWERED = ("ranking/ranks", "ranking/scores", "ranking/population")


@dataclass
class Results:
    """Tables by their names, such as `ranking/ranks`. One that the study lacks has no rows."""

    tables: Mapping[str, pd.DataFrame]
    movies: Mapping[str, bytes] = field(default_factory=dict)  # item: a small H.264 MP4
    stills: Mapping[str, Sequence[bytes]] = field(default_factory=dict)  # item: JPEG files
    _blocks: dict[str, dict[str, pd.DataFrame]] = field(default_factory=dict, init=False)

    def __getitem__(self, name: str) -> pd.DataFrame:
        table = self.tables[name] if name in self.tables else stack(schema_of(name), [])
        if name in ALSO_UNANSWERED and self.unanswered:
            return table[~table["block"].isin(self.unanswered)]
        return table

    @cached_property
    def unanswered(self) -> list[str]:
        """The blocks that the reward alone ranks. Only its own section shows them."""
        population = self.tables.get("ranking/population")
        return [] if population is None else [*population.query("n == 0")["block"].unique()]

    @cached_property
    def leads(self) -> dict[str, str]:
        """For each block, the kind of feedback that its figures show. The largest comes first."""
        largest_first = self["ranking/population"].sort_values("n", ascending=False, kind="stable")
        blocks = largest_first.groupby("block", sort=False)["feedback"]
        return {block: min(kinds, key=FEEDBACK_ORDER.index) for block, kinds in blocks}

    def leading(self, name: str) -> pd.DataFrame:
        """A table's rows for the leading feedback, the default decoder and the default ranker."""
        table = self[name]
        table = table[table["feedback"] == table["block"].map(self.leads)]
        places = {block: place for place, block in enumerate(self.leads)}
        table = table.sort_values("block", key=lambda blocks: blocks.map(places), kind="stable")
        table = headline(table) if "decoder" in table else table
        return table[table["ranker"] == HEADLINE_RANKER] if "ranker" in table else table

    def by_block(self, name: str) -> dict[str, pd.DataFrame]:
        """The leading rows of each block."""
        if name not in self._blocks:
            self._blocks[name] = dict(iter(self.leading(name).groupby("block", sort=False)))
        return self._blocks[name]

    def order(self, block: str) -> pd.DataFrame:
        """A block's rows of ranking/population: set by set, and from the leader down."""
        scores = self.by_block("ranking/population")[block]
        leader = self.by_block("ranking/favourites")[block]["item"].item()
        keys = {
            "apart": scores["set"] != scores.loc[scores["item"] == leader, "set"].item(),
            "behind": scores["item"] != leader,
        }
        ordered = scores.assign(**keys).sort_values(
            ["apart", "set", "behind", "score"], ascending=[True, True, True, False], kind="stable"
        )
        return ordered.drop(columns=list(keys))

    def rows(self, name: str, **values: str) -> pd.DataFrame:
        """A table's rows that have these values."""
        table = self[name]
        for column, value in values.items():
            table = table[table[column] == value]
        return table

    def about(self, who: str, *names: str) -> "Results":
        """One participant's rows of these tables, and nothing else."""
        return Results({name: self.rows(name, participant=who) for name in names})

    def checksum(self) -> str:
        """Of everything in the tables."""
        rows = (pd.util.hash_pandas_object(table, index=False) for table in self.tables.values())
        return digest([hashes.tolist() for hashes in rows])

    def title(self, block: str) -> str:
        """What a block's figures are called."""
        feedback = FEEDBACK[self.leads[block]]
        if block == DEFAULT_BLOCK and len(self.leads) == 1:
            return f"From {feedback}"
        return f"{labels(self.leads, 80)[block]} ({feedback})"

    def within(self, block: str, sentence: str) -> str:
        """The sentence, which first names its block if there are several."""
        if len(self.leads) < 2:
            return sentence
        return f"In {quoted(block)}, {sentence[0].lower()}{sentence[1:]}"

    def best_decoding(self) -> pd.DataFrame:
        """The default decoder's scores for the fullest kind of EEG feedback."""
        scores = self["decoding/scores"][self["decoding/scores"]["decoder"] == HEADLINE_DECODER]
        fullest = min(scores["feedback"], key=FEEDBACK_ORDER.index, default="")
        return scores[scores["feedback"] == fullest]
