"""Do the centres decoded from a person's EEG agree with those from their own buttons?"""

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats
from robopref.group.centres import space_bound
from robopref.group.halfspaces import bisectors, squared_distances
from robopref.group.held_out import EVEN
from robopref.group.intervals import mean_interval, with_interval

BUTTON, FROM_EEG = "button", ("observation", "statement", "combined")
MEASURES = ("gap", "gap_others", "same_order", "same_order_others")


def agreement(people: pd.DataFrame, space: Floats) -> pd.DataFrame:
    """For one block's people, the distance between their two centres and the share of item pairs
    that both put in the same order. Other people's buttons show what is not their own in that.
    """
    axes, parts = [f"x{axis + 1}" for axis in range(space.shape[1])], [pd.DataFrame()]
    bound = space_bound(space)
    buttons = people[people["feedback"] == BUTTON].set_index("participant")
    both = people[people["feedback"].isin(FROM_EEG) & people["participant"].isin(buttons.index)]
    for _, table in both.groupby("feedback", sort=False):
        decoded, pressed = (
            table[axes].to_numpy(),
            buttons.loc[table["participant"], axes].to_numpy(),
        )
        first, second = _sides(decoded, space), _sides(pressed, space)
        boxed = np.clip([decoded, pressed], -bound, bound)  # or one far centre would be the mean
        between = {
            "gap": np.sqrt(squared_distances(*boxed)),
            "same_order": (1 + first @ second.T / first.shape[1]) / 2,
        }
        rows = table[["feedback", "participant"]].copy()
        for name, matrix in between.items():
            rows[name] = own = np.diag(matrix)
            rows[f"{name}_others"] = (matrix.sum(axis=1) - own) / (len(own) - 1 or np.nan)
        parts.append(rows)
    return pd.concat(parts, ignore_index=True)


def summarise(agreements: pd.DataFrame) -> pd.DataFrame:
    """Each kind of EEG feedback over all blocks, with intervals across people."""
    rows = []
    for feedback, table in agreements.groupby("feedback", sort=False):
        row = {"feedback": feedback, "people": table["participant"].nunique()}
        for name in MEASURES:
            if len(people := table.dropna(subset=name).groupby("participant")[name]):
                found = mean_interval(people.sum().to_numpy(), people.size().to_numpy())
                row |= with_interval(name, *np.clip(found, 0, np.inf if "gap" in name else 1))
        rows.append(row)
    return pd.DataFrame(rows)


def _sides(centres: Floats, space: Floats) -> Floats:
    """-1, 0 or 1 for the side of each pair's bisector that each centre is on."""
    normals, offsets, _ = bisectors(space, *np.triu_indices(len(space), 1))
    beyond = centres @ normals.T - offsets
    return np.asarray(np.sign(beyond) * (np.abs(beyond) > EVEN))
