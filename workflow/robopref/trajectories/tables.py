"""The paths and the targets as result tables, so that they can be drawn."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from robopref.core.ids import normalise_id
from robopref.core.items import Items

POINTS = 41


def path_table(stimuli: Items, items: Iterable[str]) -> pd.DataFrame:
    """Each trimmed path in metres, at even steps of `progress` from 0 to 1."""
    rows: list[tuple[object, ...]] = []
    steps = np.linspace(0, 1, POINTS)
    for item in items:
        path = stimuli.paths[normalise_id(item)]
        axes = [np.interp(steps, np.linspace(0, 1, len(path)), axis).round(4) for axis in path.T]
        rows += zip([item] * POINTS, steps, *axes, strict=True)
    return pd.DataFrame(rows, columns=["item", "progress", "x", "y", "z"])


def target_table(blocks: pd.DataFrame) -> pd.DataFrame:
    """The targets of blocks.csv. One without a participant is everyone's."""
    return blocks.loc[blocks["role"] == "target", ["block", "participant", "item"]]
