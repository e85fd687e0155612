"""All of ranking/: the rankers' tables, with the reward and what follows from it."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial

import pandas as pd

from robopref.core.frames import Tables, TableSet, stack
from robopref.core.items import Items
from robopref.core.methods import refuse_taken
from robopref.core.preferences import SIDES, Preferences
from robopref.core.schema import TableSchema
from robopref.core.tables import ranking, reward
from robopref.ranking.own_ranker import OwnRanker
from robopref.ranking.tables import ranking_tables
from robopref.reward.learn import (
    Rewards,
    describe,
    describe_spare,
    fullest_feedback,
    learn,
    values_for,
)
from robopref.reward.model import Model
from robopref.reward.names import PREDICTORS
from robopref.reward.novelty import Novelty
from robopref.reward.unanswered import rank_unanswered
from robopref.reward.validation import validate
from robopref.reward.why import feature_weights


class RankingTables(TableSet):
    """The tables of ranking/. Each is computed when it is first used."""

    def __init__(
        self,
        preferences: Preferences,
        stimuli: Items,
        borrow: bool = True,
        seed: int = 0,
        own: Mapping[str, OwnRanker] | None = None,
        processes: int = 1,
    ) -> None:
        refuse_taken("rankers", own or {}, PREDICTORS)
        self._stimuli, self._seed, self._unanswered = stimuli, seed, preferences.unanswered
        self._taught = taught = fullest_feedback(preferences.table)
        self._blocks = {**preferences.candidates, **preferences.unanswered}
        self._described = describe(stimuli, self._blocks)
        self._answered = ranking_tables(preferences, stimuli, borrow, seed, own, processes)
        validation = partial(
            validate, taught, preferences.candidates, stimuli, borrow, seed, own, processes
        )
        makers: dict[str, Callable[[], pd.DataFrame]] = {
            schema.key: partial(self._of_every_block, schema) for schema in ranking.TABLES
        }
        makers |= {"rewards": self._scores, "weights": self._weights, "validation": validation}

        def make(key: str) -> Tables:
            return {key: makers[key]()}

        super().__init__(*(([s], partial(make, s.key)) for s in (*ranking.TABLES, *reward.TABLES)))

    @cached_property
    def learnt(self) -> Rewards:
        """The reward's models."""
        return learn(self._taught, self._described, self._seed)

    @cached_property
    def _foreseen(self) -> list[tuple[str, pd.DataFrame]]:
        if not (described := {block: self._described[block] for block in self._unanswered}):
            return []
        return [*rank_unanswered(self.learnt, self._taught, described, self._stimuli, self._seed)]

    def _of_every_block(self, schema: TableSchema) -> pd.DataFrame:
        table = self._answered[schema.key]
        more = [rows for key, rows in self._foreseen if key == schema.key]
        return stack(schema, [table, *more]) if more else table

    def _scores(self) -> pd.DataFrame:
        parts = [
            rows.assign(block=block)
            for model in self.learnt.models
            for block, rows in self._scored_by(model)
        ]
        shown = self._taught.melt("block", SIDES, value_name="item")
        counts = shown.groupby(["block", "item"]).size().rename("answers")
        table = stack(reward.REWARDS, (rows.assign(answers=0) for rows in parts))
        cells = pd.MultiIndex.from_frame(table[["block", "item"]])
        return table.assign(answers=counts.reindex(cells, fill_value=0).to_numpy())

    def _scored_by(self, model: Model) -> Iterator[tuple[str, pd.DataFrame]]:
        weights, novelty = model.weights(), Novelty(model)
        spare = [("", described) for described in describe_spare(self._stimuli, self._blocks)]
        for block, described in (*self._described.items(), *spare):
            if self.learnt.model_for(described) is model:
                values, items = values_for(model, described), next(iter(described.values())).index
                score, sd = model.score(model.functions(values), weights)
                rows = pd.DataFrame({"item": items, "score": score, "sd": sd})
                yield block, rows.assign(beyond=(new := novelty.beyond(values)), outside=new != "")

    def _weights(self) -> pd.DataFrame:
        """An embedding's axes mean nothing, so models with videos are not asked."""
        named = [set(described) - {"video"} for described in self._described.values()]
        models = {id(model): model for model in map(self.learnt.model_for, named) if model}
        table = stack(reward.WEIGHTS, (feature_weights(m, self._seed) for m in models.values()))
        return table.drop_duplicates(["source", "feature"], ignore_index=True)
