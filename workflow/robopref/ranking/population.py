"""What everyone's answers say together: scores, contrasts, and each block's favourite."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from robopref.core.frames import Tables, stack, stack_all
from robopref.core.ids import natural
from robopref.core.preferences import SIDES, Preferences, headline
from robopref.core.significance import LEVEL
from robopref.core.tables import ranking as schemas
from robopref.ranking import names
from robopref.ranking.answers import Answers
from robopref.ranking.bradley_terry import BradleyTerry
from robopref.ranking.comparisons import turned
from robopref.ranking.contrasts import contrasts
from robopref.ranking.side_bias import SideBias, side_bias


@dataclass
class Population:
    """One block under one kind of feedback."""

    keys: dict[str, str]
    items: Sequence[str]
    bias: SideBias
    answered: int

    @classmethod
    def of(cls, block: str, table: pd.DataFrame, items: Sequence[str]) -> "Population":
        """From its rows of the table of preferences."""
        keys = {"block": block, "feedback": table["feedback"].iloc[0]}
        return cls(keys, items, side_bias(Answers.of(table, items)), len(table))

    @cached_property
    def fit(self) -> BradleyTerry:
        """Of all answers, allowing for the side if it matters."""
        answers = self.bias.answers
        return BradleyTerry(answers.comparisons(), answers.weight, self.bias.sides)

    def scores(self) -> dict[str, Any]:
        """Columns of population.tsv. An interval is about the well-known items of the same set, so
        that one item that never wins does not widen the others'.
        """
        answers, scores, sets = self.bias.answers, self.fit.scores, self.bias.answers.sets
        roots = self.fit.plain_root(), self.fit.clustered_root(answers.person)
        plain, clustered = (np.linalg.norm(root, axis=1) for root in roots)
        known = self.fit.precisions()
        shares, errors = (known / np.bincount(sets, known)[sets])[:, None], []
        for root in roots:
            centres = np.zeros((sets.max() + 1, root.shape[1]))
            np.add.at(centres, sets, shares * root)
            errors.append(np.linalg.norm(root - centres[sets], axis=1))
        judged = np.bincount(sets)[sets] > 1
        margin = np.where(judged, ndtri(1 - LEVEL / 2) * np.maximum(*errors), np.nan)
        return self.keys | {
            "item": self.items,
            "score": scores,
            "se": plain,
            "se_people": clustered if answers.people > 1 else np.nan,
            "n": self.answered,
            "low": scores - margin,
            "high": scores + margin,
            "set": np.where(judged, np.cumsum(np.bincount(sets) > 1)[sets], np.nan),
        }

    def conclusions(self) -> Iterator[tuple[str, pd.DataFrame]]:
        """Its rows of contrasts.tsv, and its row of favourites.tsv."""
        answers, items = self.bias.answers, np.array(self.items, object)
        sizes = np.bincount(answers.sets)
        scores = np.where(sizes[answers.sets] > 1, self.fit.scores.round(9), -np.inf)
        table = contrasts(self.bias, int(scores.argmax()))
        row: dict[str, Any] = self.keys | {"people": answers.people, "sets": np.sum(sizes > 1)}
        row |= {"items": sizes[sizes > 1].sum(), "pairs": sizes @ (sizes - 1) // 2}
        row |= {"side_p_value": self.bias.p_value, "side_takers": self.bias.side_takers}
        row["side_bias"] = self.bias.p_value < LEVEL
        row["fewest_people"] = int(np.log2(row["pairs"] / LEVEL)) + 2
        row |= _favourite(table.dropna(subset="p_a"), scores, items)
        if row["sets"] > 1:
            row["verdict"] = names.SEPARATE
        yield "favourites", pd.DataFrame([row])
        named = {side: items[table[side]] for side in ("item_a", "item_b")}
        yield "contrasts", table.assign(**self.keys, **named)


def _favourite(table: pd.DataFrame, scores: Any, items: Any) -> dict[str, Any]:
    """The item that is clearly preferred to the most others, against its closest rival."""
    both = pd.concat([table, turned(table)])
    both["won"] = (both["p_adjusted"] < LEVEL) & (both["p_a"] > 0.5)
    wins = np.bincount(both["item_a"], both["won"], len(items))
    leader = np.lexsort([-scores, -wins])[0]
    own = both[both["item_a"] == leader]
    rival = own.sort_values(["won", "p_a"], kind="stable").iloc[0]
    verdict = names.CLEAR if own["won"].all() else names.OPEN if wins.any() else names.NONE
    return {
        "verdict": names.TIE if (table["p_a"] == 0.5).all() else verdict,
        "item": items[leader],
        "beats": wins[leader],
        "clear_pairs": wins.sum(),
        "rival": items[rival["item_b"]],
        **rival[["p_a", "low", "high", "p_value", "p_adjusted", "basis"]],
    }


def _populations(preferences: Preferences) -> list[Population]:
    """Each block's, for each kind of feedback, from the default decoder."""
    kinds = headline(preferences.table).groupby(["block", "feedback"], sort=False)
    return [Population.of(block, rows, preferences.candidates[block]) for (block, _), rows in kinds]


def _pooled(preferences: Preferences) -> Iterator[Population]:
    """For each kind of feedback, all blocks together that share two items with another block."""
    for _, table in headline(preferences.table).groupby("feedback", sort=False):
        sides = (table[["block", side]].set_axis(["block", "item"], axis=1) for side in SIDES)
        shown = pd.concat(sides).drop_duplicates()
        shared = shown[shown.duplicated("item", keep=False)].groupby("block").size()
        if len(blocks := shared.index[shared > 1]) > 1:
            items = sorted(shown.loc[shown["block"].isin(blocks), "item"].unique(), key=natural)
            yield Population.of(names.POOLED, table[table["block"].isin(blocks)], items)


def rank_population(preferences: Preferences) -> pd.DataFrame:
    """population.tsv: Bradley-Terry scores from everyone's preferences together."""
    parts = (pd.DataFrame(population.scores()) for population in _populations(preferences))
    return stack(schemas.POPULATION, parts)


def conclusions(preferences: Preferences) -> Tables:
    """contrasts.tsv and favourites.tsv."""
    found = [*_populations(preferences), *_pooled(preferences)]
    return stack_all(schemas.CONCLUSIONS, (rows for part in found for rows in part.conclusions()))
