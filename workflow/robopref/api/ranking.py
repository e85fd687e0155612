"""`robopref.rank`."""

from collections.abc import Mapping
from functools import cached_property

import pandas as pd

from robopref.ranking.own_ranker import OwnRanker
from robopref.reward.saved import Reward
from robopref.reward.tables import RankingTables
from robopref.study.in_memory import read_frames
from robopref.study.settings import with_defaults


class Ranking(RankingTables):
    """The tables of a results folder's ranking/, and its `reward`."""

    @cached_property
    def reward(self) -> Reward:
        """What the answers say of behaviours that nobody has judged."""
        return Reward(self.learnt)


def rank(
    answers: pd.DataFrame,
    features: pd.DataFrame | None = None,
    trajectories: Mapping[str, pd.DataFrame] | None = None,
    seed: int = 0,
    *,
    blocks: pd.DataFrame | None = None,
    responses: Mapping[str, object] | None = None,
    borrow: bool = True,
    rankers: Mapping[str, OwnRanker] | None = None,
) -> Ranking:
    """Rank the items for each person and for the population.

    Args:
        answers: A table as in a study's responses/, or the preferences.tsv of a results folder.
        features: A table as stimuli/features.csv: `item`, and numeric columns.
        trajectories: For each item, a table as in stimuli/trajectories/: `t`, `x`, `y`, `z`.
        seed: The seed of everything random.
        blocks: A table as stimuli/blocks.csv, with further candidates and with targets.
        responses: The settings of that section, such as `{"scale": [1, 5]}` or `columns`.
        borrow: Whether a person's `bayes` ranking also learns from the other people.
        rankers: Rankers of your own by name, each a function `rank(answers, features)`.

    Returns:
        The tables of a results folder's ranking/, such as `.ranks` and `.population`, and the
        `.reward`. Each is computed when it is first used.

    Raises:
        InputError: if the workflow would refuse any of the input, or fail a participant for it.
    """
    settings = with_defaults({"seed": seed, "ranking": {"borrow": borrow}, "responses": responses})
    preferences, stimuli = read_frames(answers, features, trajectories, blocks, settings)
    borrow, seed = settings["ranking"]["borrow"], settings["seed"]
    return Ranking(preferences, stimuli, borrow, seed, rankers)
