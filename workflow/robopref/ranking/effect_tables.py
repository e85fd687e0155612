"""The tables of which factors change the preferences, and of their effects on each item."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from robopref.core.arrays import Floats
from robopref.core.frames import Tables, stack
from robopref.core.ids import natural, normalise_id
from robopref.core.notes import OTHER_LEVELS
from robopref.core.preferences import (
    MOST_LEVELS,
    Preferences,
    condition_column,
    factor_numbers,
    headline,
    respondents,
)
from robopref.core.significance import LEVEL, holm
from robopref.core.tables.effects import EFFECTS, ITEM_EFFECTS
from robopref.ranking.comparisons import Comparisons
from robopref.ranking.effects import Effect, factor_effect, indicators

KEYS = ["block", "feedback", "factor"]


class Coded(NamedTuple):
    """A factor as columns of numbers, and the two things that each column's effect compares."""

    columns: Floats
    levels: list[str]
    references: list[str]


def effect_tables(
    preferences: Preferences,
    between: Mapping[str, Mapping[str, str]],
    within: Sequence[str],
    seed: int = 0,
) -> Tables:
    """`between` has each factor's value for each person, and `within` names conditions."""
    tests: list[Mapping[str, object]] = []
    changes = []
    for keys, rows, cells in _cases(preferences, between, within):
        rows, items = rows[cells != ""], preferences.candidates[keys["block"]]
        if not (coded := _coded(cells[cells != ""])):
            tests.append(keys | {"people": 0, "p_value": np.nan})
            continue
        effect = factor_effect(
            Comparisons.of(rows, items),
            respondents(rows["participant"])[0],
            coded.columns,
            np.random.default_rng(seed),
            rows["sided"].to_numpy(float),
        )
        design = "within" if effect.within else "between"
        tests.append(keys | {"design": design, "people": effect.people, "p_value": effect.p_value})
        changes.append(_changes(effect, coded, items).assign(**keys))
    effects, on_items = stack(EFFECTS, [pd.DataFrame(tests)]), stack(ITEM_EFFECTS, changes)
    adjusted = effects.groupby("feedback")["p_value"].transform(lambda p: holm(p.to_numpy()))
    effects["p_adjusted"] = adjusted.astype(float)
    # No item's effect is surer than that the factor has any.
    of_factor = on_items[KEYS].merge(effects, on=KEYS, how="left")["p_adjusted"]
    on_items["p_adjusted"] = np.maximum(on_items["p_adjusted"], of_factor)
    return {EFFECTS.key: effects, ITEM_EFFECTS.key: on_items}


def _cases(
    preferences: Preferences, between: Mapping[str, Mapping[str, str]], within: Sequence[str]
) -> Iterator[tuple[dict[str, str], pd.DataFrame, pd.Series]]:
    """For each block, feedback and factor: the preferences, and the factor's cell in each."""
    if not (between or within):
        return
    for (block, feedback), rows in headline(preferences.table).groupby(KEYS[:2], sort=False):
        factors = {name: rows.get(condition_column(name)) for name in within}
        factors |= {name: rows["participant"].map(cells) for name, cells in between.items()}
        for name, cells in factors.items():
            keys = {"block": block, "feedback": feedback, "factor": name}
            yield keys, rows, pd.Series(cells, rows.index, "str").fillna("")


def _coded(cells: pd.Series) -> Coded | None:
    """A number is scaled so that its effect is that of one standard deviation."""
    spelling = {normalise_id(cell): cell for cell in sorted(cells.unique(), reverse=True)}
    folded = sorted(spelling, key=natural)
    level = pd.Index(folded).get_indexer(cells.map({c: normalise_id(c) for c in cells.unique()}))
    if (numbers := factor_numbers(folded)) is not None:
        mean, sd = numbers[level].mean(), numbers[level].std()
        return Coded((numbers[level, None] - mean) / sd, [f"{mean + sd:.4g}"], [f"{mean:.4g}"])
    names = [spelling[name] for name in folded]
    if len(names) == 2:
        return Coded(indicators(level), names[1:], names[:1])
    if 2 < len(names) <= MOST_LEVELS:
        return Coded(indicators(level), names, [OTHER_LEVELS] * len(names))
    return None


def _changes(effect: Effect, coded: Coded, items: Sequence[str]) -> pd.DataFrame:
    change, se, df = (values.ravel() for values in (effect.change, effect.se, effect.df))
    reach, p_value = -se * stdtrit(df, LEVEL / 2), 2 * stdtr(df, -np.abs(change) / se)
    rows = {
        "level": np.repeat(coded.levels, len(items)),
        "reference": np.repeat(coded.references, len(items)),
        "item": np.tile(items, len(coded.levels)),
        "effect": change,
        "low": np.maximum(change - reach, np.minimum(change, -1)),
        "high": np.minimum(change + reach, np.maximum(change, 1)),
        "p_value": p_value,
        "p_adjusted": holm(p_value),
    }
    return pd.DataFrame(rows).dropna(subset="effect")
