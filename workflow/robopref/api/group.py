"""`robopref.analyse_group`."""

from collections.abc import Mapping

import pandas as pd

from robopref.core.frames import TableSet
from robopref.core.tables.group import ANALYSIS
from robopref.group import tables
from robopref.study.in_memory import read_frames
from robopref.study.settings import with_defaults


def analyse_group(
    answers: pd.DataFrame,
    features: pd.DataFrame | None = None,
    trajectories: Mapping[str, pd.DataFrame] | None = None,
    seed: int = 0,
    *,
    blocks: pd.DataFrame | None = None,
    responses: Mapping[str, object] | None = None,
    **group: object,
) -> TableSet:
    """Place each person among the items, and measure how cohesive the group is.

    Args:
        answers, features, trajectories, seed, blocks, responses: As for `rank`.
        **group: Settings of the section `group`, such as `dimensions=3` or `team_size=4`.

    Returns:
        The tables of a results folder's group/, such as `.people` and `.population`.

    Raises:
        InputError: if the workflow would refuse any of the input, or fail a participant for it.
    """
    settings = with_defaults({"seed": seed, "group": group, "responses": responses})
    preferences, stimuli = read_frames(answers, features, trajectories, blocks, settings)
    return TableSet((ANALYSIS, lambda: tables.analyse_group(preferences, stimuli, {}, settings)))
