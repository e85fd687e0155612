"""`robopref.compare`."""

from collections.abc import Mapping, Sequence

import pandas as pd

from robopref.core.frames import TableSet
from robopref.core.tables import effects
from robopref.ranking.effect_tables import effect_tables
from robopref.study.in_memory import read_frames, read_register
from robopref.study.settings import with_defaults


def compare(
    answers: pd.DataFrame,
    participants: pd.DataFrame | None = None,
    between: Sequence[str] = (),
    within: Sequence[str] = (),
    seed: int = 0,
    *,
    responses: Mapping[str, object] | None = None,
) -> TableSet:
    """Test whether factors change the preferences, and estimate their effects on each item.

    Args:
        answers, seed, responses: As for `rank`.
        participants: A table as participants.csv. Those whom it excludes are left out.
        between: Columns of `participants`, with categories or numbers.
        within: Columns of `answers`.

    Returns:
        The tables `.effects` and `.item_effects` of a results folder's ranking/.

    Raises:
        InputError: if the workflow would refuse any of the input, or fail a participant for it.
    """
    factors = {"between": between, "within": within}
    settings = with_defaults({"seed": seed, "responses": responses, "compare": factors})
    preferences = read_frames(answers, None, None, None, settings)[0]
    between, within = (settings["compare"][key] for key in factors)
    preferences, covariates = read_register(participants, between, preferences)
    return TableSet((effects.TABLES, lambda: effect_tables(preferences, covariates, within, seed)))
