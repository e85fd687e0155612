"""How often the tests of factors and the flags for inattention are wrong, and how often right.

    ./run python benchmarks/effects.py [REPEATS]

The people follow none of robopref's models: their tastes have heavy tails, their noise is Laplace's
and differs between them, and a tenth toss coins.
"""

import sys
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "workflow"))

from robopref.cohort.respondents import describe_respondents
from robopref.core.arrays import Floats
from robopref.core.preferences import Preferences
from robopref.ranking.comparisons import Comparisons
from robopref.ranking.effects import factor_effect, indicators


@dataclass(frozen=True)
class Design:
    """A study with one factor, which adds `effect` to the first item's utility for each unit."""

    people: int = 20
    items: int = 5
    within: bool = False
    effect: float = 0.0
    factor: str = "two"  # or three, number, or rare: a fifth of the people
    asked: float = 1.0  # the share of the pairs that a person gets under each value
    worth: float = 2.0  # from the worst item to the best
    tastes: float = 1.0
    varied: float = 1.0  # how much more varied the tastes are where the factor is 1
    careless: float = 0.1
    side: float = 0.0  # a liking for the first item
    in_order: tuple[float, float] = (0.5, 0.5)  # the share of pairs in one order, by the factor

    def draw(self, rng: np.random.Generator) -> pd.DataFrame:
        """One row an answer: person, x, first, second, p."""
        levels = 3 if self.factor in ("three", "number") else 2
        person = np.repeat(np.arange(self.people), levels if self.within else 1)
        x = (np.arange(len(person)) % (5 if self.factor == "rare" else levels)).astype(float)
        if self.factor == "rare":
            x = 1.0 * (x == 0)
        elif self.factor == "number" and not self.within:
            x = rng.lognormal(0, 0.7, len(x))
        tastes = self.tastes * rng.standard_t(5, (self.people, self.items))[person]
        tastes *= np.where(x == 1, self.varied, 1)[:, None]
        utility = np.linspace(self.worth, 0, self.items) + tastes
        utility[:, 0] -= self.effect * x
        pairs = np.column_stack(np.triu_indices(self.items, 1))
        number = round(self.asked * len(pairs))
        ends = pairs[np.argsort(rng.random((len(x), len(pairs))))[:, :number].ravel()].T
        act = np.repeat(np.arange(len(x)), number)
        kept = rng.random(len(act)) < np.where(x[act] == 1, self.in_order[1], self.in_order[0])
        first, second = np.where(kept, ends, ends[::-1])
        noise = 0.5 * rng.lognormal(0, 0.5, self.people)
        noise = np.where(rng.random(self.people) < self.careless, 1e6, noise)[person[act]]
        gap = utility[act, first] - utility[act, second] + self.side
        p = 1.0 * (gap + noise * rng.laplace(size=len(act)) > 0)
        columns = {"person": person[act], "x": x[act], "first": first, "second": second, "p": p}
        return pd.DataFrame(columns).assign(coin=noise == 1e6)

    def trial(self, rng: np.random.Generator) -> tuple[float, float, Floats, Floats]:
        """Our p-value, Hotelling's, and each item's effect with the reach of its 95% interval."""
        rows = self.draw(rng)
        person, x, first, second, p = (rows[name].to_numpy() for name in rows.columns[:5])
        factor = x[:, None] if self.factor == "number" else indicators(x.astype(int))
        found = factor_effect(
            Comparisons(self.items, first, second, p), person, factor, rng, draws=399
        )
        reach = found.se[0] * stats.t.isf(0.025, found.df[0])
        return found.p_value, self._hotelling(rows), found.change[0], reach

    def _hotelling(self, rows: pd.DataFrame) -> float:
        """The textbook test of people's net wins, where there are two values and enough people."""
        if self.factor != "two" or self.people <= self.items:
            return np.nan
        wins = np.zeros((2, self.people, self.items))
        for side, sign in (("first", 1), ("second", -1)):
            np.add.at(
                wins, (rows["x"].astype(int), rows["person"], rows[side]), sign * (rows["p"] - 0.5)
            )
        groups = [wins[1] - wins[0]] if self.within else [wins[1, 1::2], wins[0, ::2]]
        gap = groups[0].mean(axis=0) - sum(group.mean(axis=0) for group in groups[1:])
        spread = np.concatenate([group - group.mean(axis=0) for group in groups])
        df, width = len(spread) - len(groups), self.items - 1
        scale = sum(1 / len(group) for group in groups)
        square = (
            gap @ np.linalg.pinv(spread.T @ spread / df * scale, hermitian=True, rtol=1e-9) @ gap
        )
        return stats.f.sf(square * (df - width + 1) / (df * width), width, df - width + 1)


def rates(design: Design, repeats: int, seed: int = 0) -> dict[str, float]:
    """The shares of studies in which each test finds an effect, and of intervals with the truth."""
    rng = np.random.default_rng([seed, zlib.crc32(repr(design).encode())])
    ours, textbook, change, reach = map(
        np.array, zip(*(design.trial(rng) for _ in range(repeats)), strict=True)
    )
    truth = replace(design, people=20_000).trial(rng)[2] if design.effect else 0
    return {
        "found": np.mean(ours < 0.05),
        "hotelling": np.mean(textbook < 0.05) if np.isfinite(textbook).any() else np.nan,
        "covered": pd.Series((np.abs(change - truth) <= reach)[np.isfinite(reach)]).mean(),
    }


def flag_rates(design: Design, repeats: int, clickers: float = 0, contrary: float = 0) -> pd.Series:
    """The share of each kind of person that is flagged. The contrary reverse every answer."""
    rng, found = np.random.default_rng(0), []
    for _ in range(repeats):
        rows = design.draw(rng)
        luck = rng.random(design.people)[rows["person"]]
        kind = np.select(
            [luck < clickers, rows["coin"], luck > 1 - contrary],
            ["clicker", "coin", "contrary"],
            "attentive",
        )
        table = pd.DataFrame(
            {
                "participant": rows["person"].astype(str),
                "item_a": rows["first"].astype(str),
                "item_b": rows["second"].astype(str),
                "p_a": np.select(
                    [kind == "clicker", kind == "contrary"], [1, 1 - rows["p"]], rows["p"]
                ),
            }
        ).assign(block="all", decoder="", feedback="answer")
        flags = describe_respondents(Preferences.of(table).table, {})["flag"] != ""
        found.append(
            flags.groupby(pd.Series(kind).groupby(rows["person"]).first()).agg(["sum", "size"])
        )
    total = pd.concat(found).groupby(level=0).sum()
    return total["sum"] / total["size"]


NULLS = {
    "two groups": Design(),
    "a small group with twice the variety": Design(factor="rare", varied=2, worth=0),
    "three groups, 40% of the pairs": Design(factor="three", asked=0.4),
    "a skewed number": Design(factor="number"),
    "within": Design(within=True),
    "within, three values, 40% of the pairs": Design(within=True, factor="three", asked=0.4),
    "within, a number": Design(within=True, factor="number"),
    "within, sides swapped, side bias": Design(within=True, side=0.5, in_order=(0.8, 0.2)),
    "two groups, 30 items, 5% of the pairs": Design(items=30, asked=0.05),
}
PLANTED = {
    "two groups": Design(),
    "two groups, half of the pairs": Design(asked=0.5),
    "within": Design(within=True, effect=0.4),
    "within, half of the pairs": Design(within=True, effect=0.6, asked=0.5),
}
SIZES = (4, 8, 20, 60, 400)


def main(repeats: int) -> None:
    """Print the three tables."""
    pd.options.display.float_format, pd.options.display.width = "{:.3f}".format, 200
    nulls = {
        (name, people): rates(replace(design, people=people), repeats)
        for name, design in NULLS.items()
        for people in SIZES
    }
    table = pd.DataFrame(nulls).T
    for title, column in (("False effects", "found"), ("Intervals that hold zero", "covered")):
        print(f"\n{title}, by the number of people\n{table[column].unstack(sort=False)}")
    planted = {
        (name, people): rates(
            replace(d, people=people, effect=(d.effect or 1) * 11 / people**0.5), repeats // 2
        )
        for name, d in PLANTED.items()
        for people in SIZES
    }
    print(f"\nA planted effect\n{pd.DataFrame(planted).T}")
    flags = {
        (f"{items * (items - 1) // 2} pairs", order, people): flag_rates(
            Design(people, items, in_order=(share, share)), max(2, 2 * repeats // people), 0.1, 0.1
        )
        for items in (5, 8, 12)
        for order, share in (("random sides", 0.5), ("best first", 1))
        for people in (4, 20, 400)
    }
    print(f"\nThe share that is flagged\n{pd.DataFrame(flags).T}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
