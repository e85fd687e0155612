"""Rankings, with one row an item, broken into all their pairs."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from robopref.core.arrays import Bools, Ints
from robopref.core.ids import normalise_id
from robopref.core.preferences import ranking_weight
from robopref.study import limits
from robopref.study.answers.rows import Columns, Rows, each

CURE = "Tell the rankings apart with a column called trial."


def pairs_of_rankings(
    rows: Rows, columns: Mapping[str, str], contexts: Sequence[Sequence[str]]
) -> tuple[Ints, Columns]:
    """For each pair, the row of its first item, and its columns. Equal ranks are ties, and an item
    with no rank is left out. One ranking is the rows that agree in participant, trial and
    `contexts`: the block and the conditions.
    """
    table = rows.table
    items, cells = table[columns["item"]], table[columns["rank"]]
    unreadable = np.zeros(len(table), bool)
    ranks = np.array(table.numbers(columns["rank"], lambda row, _: unreadable.put(row, True)))
    rows.refuse(unreadable, lambda row: (f"the rank is '{cells[row]}'", "Give a number, or none."))
    trials = [table[columns["trial"]]] if "trial" in columns else []
    keys = pd.DataFrame(dict(enumerate([table["participant"], *contexts, *trials])))
    frame = pd.DataFrame({"item": each(normalise_id, items), "rank": ranks})
    frame["ranking"] = keys.groupby(list(keys), sort=False).ngroup()
    frame = frame[rows.good]

    # Whoever ranks the same items several times has as many rankings.
    repeats = frame.groupby(["ranking", "item"], sort=False)["rank"]
    times = repeats.transform("size")
    uneven = times > times.groupby(frame["ranking"]).transform("min")
    rows.refuse(_mask(rows, uneven), lambda row: (f"ranks '{items[row]}' more than once", CURE))
    frame["ranking"] = frame["ranking"] * len(table) + repeats.cumcount()
    frame = frame[~uneven.groupby(frame["ranking"]).transform("any")].dropna(subset="rank")

    shared = frame.groupby(["ranking", "rank"])["item"].transform("size").groupby(frame["ranking"])
    several = (shared.transform("min") > 1) & (shared.transform("size") > shared.transform("max"))
    several &= frame.groupby("ranking")["rank"].transform(_is_dense) if several.any() else False
    what = "every rank comes more than once, which may be ties or several rankings"
    cure = f"{CURE} Write ties like 1, 1, 3, 3."
    rows.refuse(_mask(rows, several & (not trials)), lambda _: (what, cure))

    frame = frame[rows.good[frame.index]].sort_values(["ranking", "item"])
    size = frame.groupby("ranking")["item"].transform("size").to_numpy()
    later = size - 1 - frame.groupby("ranking").cumcount().to_numpy()
    limits.enforce(table.name, later.sum(), limits.TABLE_ROWS, "pairs", "Split it by people.")
    first = np.repeat(np.arange(len(frame)), later)
    second = first + 1 + np.arange(len(first)) - np.repeat(later.cumsum() - later, later)
    a, b, names = frame.index.to_numpy()[first], frame.index.to_numpy()[second], each(str, items)
    return a, {
        "item_a": names[a],
        "item_b": names[b],
        "p_a": (1 + np.sign(ranks[b] - ranks[a])) / 2,
        "ranking": pd.factorize(frame["ranking"])[0][first],
        "weight": ranking_weight(size[first]),
        "sided": np.zeros(len(a)),
    }


def _is_dense(ranks: pd.Series) -> bool:
    return bool(ranks.max() - ranks.min() + 1 == ranks.nunique())


def _mask(rows: Rows, marked: pd.Series) -> Bools:
    return np.isin(np.arange(len(rows.table)), marked.index[marked])
