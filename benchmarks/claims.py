"""How often each kind of claim in the report's opening is made when it is false, and when true.

./run python benchmarks/claims.py [--studies 300] [contrasts] [power] [tastes] [others]
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

sys.path.insert(0, str(Path(__file__).parents[1] / "workflow"))

from claims_people import Study
from robopref.core.significance import LEVEL, holm
from robopref.eeg.auc import within_fold_auc
from robopref.group.tastes.alike import between_people
from robopref.group.tastes.tables import Tastes
from robopref.group.trust import relate
from robopref.ranking.contrasts import contrasts
from robopref.ranking.side_bias import side_bias

Rates = Callable[[Study, int], dict[str, float]]

SIZES = (4, 8, 20, 60, 400)
LEADING = Study(worth=(1, 1, 0, -0.5, -2))  # the first two tie
ONE_TASTE = Study(worth=(1.2, 0.6, 0, -0.6, -1.2), tastes=0)
CAMPS = Study(worth=(1.5, 0.9, 0.3, -0.3, -0.9, -1.5), tastes=0.2, noise=0.3)
DESIGNS = {
    "every pair once": {},
    "repeats": {"repeats": 4},
    "careless people": {"careless": 0.2},
    "missing pairs": {"asked": 0.4},
    "side bias": {"clickers": 0.25, "in_order": 0.85},
    "soft answers": {"form": "soft"},
    "soft, missing pairs": {"form": "soft", "asked": 0.4},
    "anonymous": {"form": "anonymous"},
    "one ranking": {"form": "rankings"},
    "three rankings": {"form": "rankings", "repeats": 3},
    "adaptive": {"form": "adaptive"},
}


def contrast_rates(study: Study, studies: int) -> dict[str, float]:
    """`tied`: the first two items' own test rejects. `any false`: some adjusted test calls a tie a
    preference, or has the order wrong, as any false favourite needs. `covered`: of the intervals.
    """
    truth, rows = study.truth(), []
    for rng in np.random.default_rng(1).spawn(studies):
        found = contrasts(bias := side_bias(study.draw(rng)), 0).dropna()
        true = truth[found["item_a"], found["item_b"]]
        wrong = (abs(true - 0.5) < 0.01) | ((true > 0.5) != (found["p_a"] > 0.5))
        rows.append(
            {
                "tied": (found["p_value"][found["item_b"] == 1] < LEVEL).any(),
                "any false": (wrong & (found["p_adjusted"] < LEVEL)).any(),
                "covered": np.mean((found["low"] <= true) & (true <= found["high"])),
                "side": bias.p_value < LEVEL,
            }
        )
    return pd.DataFrame(rows).mean().to_dict()


def power_rates(study: Study, studies: int) -> dict[str, float]:
    """The first two items' test, beside the exact test of that pair's own answers."""
    rows = []
    for rng in np.random.default_rng(2).spawn(studies):
        answers = study.draw(rng)
        votes = answers.votes.lead[answers.votes.pair == 0]
        flipped = rng.choice([-1, 1], (4000, len(votes))) @ votes
        exact = np.mean(abs(flipped) >= abs(votes.sum()) - 1e-9)
        rows.append([contrasts(side_bias(answers), 0)["p_value"][0] < LEVEL, exact < LEVEL])
    return dict(zip(("found", "exact test"), np.mean(rows, axis=0), strict=True))


def taste_rates(study: Study, studies: int) -> dict[str, float]:
    """`differ`, `teams`: these are claimed. `outlier`: someone is named who is not contrary, and
    `contrary`: the share named of those who are. `covered`: of the intervals for the agreement.
    """
    crowd = 300 if study.form == "adaptive" else 20_000
    many = study.but(people=crowd, contrary=crowd * study.contrary // study.people)
    answers = many.draw(np.random.default_rng(0))
    true, rows = between_people(answers, answers.people)[0]["agreement"], []
    for rng in np.random.default_rng(3).spawn(studies):
        tastes = Tastes.of(study.draw(rng), np.ones(study.people, bool), rng)
        found, named = tastes.population, tastes.people["outlier"]
        row = {"differ": found["p_differ"] < LEVEL, "teams": found["teams"] > 1}
        row |= {
            "outlier": named[study.contrary :].any(),
            "contrary": named[: study.contrary].mean(),
        }
        rows.append(
            row
            | {
                "covered": not (
                    true < found.get("agreement_low", 0) or true > found.get("agreement_high", 1)
                )
            }
        )
    return pd.DataFrame(rows).mean().to_dict()


def other_rates(study: Study, studies: int) -> dict[str, float]:
    """`decoded`: someone beats chance, though all scores are noise. `trust`: the interval of the
    rank correlation between unrelated trust and distinctiveness leaves out zero.
    """
    rows, truth, folds = [], np.arange(60) % 2.0, np.arange(60) // 12
    for rng in np.random.default_rng(4).spawn(studies):
        scores = rng.random((study.people, 60))
        tests = [within_fold_auc(p, truth, folds, cross_validated=False).p_value for p in scores]
        apart = pd.Series(np.maximum(rng.standard_t(3, study.people), 0))
        related = relate(apart, pd.Series(rng.uniform(0, 100, study.people)))
        excluded = related.get("trust_rho_low", 0) > 0 or related.get("trust_rho_high", 0) < 0
        rows.append([holm(np.array(tests)).min() < LEVEL, excluded])
    return dict(zip(("decoded", "trust"), np.mean(rows, axis=0), strict=True))


def _in_designs(study: Study, *without: str) -> Iterator[tuple[str, Study]]:
    return ((name, study.but(**how)) for name, how in DESIGNS.items() if name not in without)


def cases() -> Iterator[tuple[str, Rates, str, list[Study]]]:
    """Each table's rows: its name, what is measured, a description, and a study for each size."""

    def sized(study: Study, sizes: tuple[int, ...] = SIZES) -> list[Study]:
        return [study.but(people=size) for size in sizes]

    for name, study in _in_designs(LEADING):
        yield "contrasts", contrast_rates, name, sized(study)
    divisive = Study(worth=(1, 1, 0, -0.5, -1), tastes=0.5, divisive=2)
    yield "contrasts", contrast_rates, "no favourite", sized(Study())
    yield "contrasts", contrast_rates, "a divisive item", sized(divisive)
    yield "contrasts", contrast_rates, "divisive, missing pairs", sized(divisive.but(asked=0.4))
    for name, study in _in_designs(Study(), "side bias", "adaptive", "three rankings"):
        leads = [study.but(people=n, worth=(5 / np.sqrt(n), 0, 0, 0, 0)) for n in SIZES[1:]]
        yield "power", power_rates, name, leads
    for name, study in _in_designs(ONE_TASTE, "anonymous"):
        yield "tastes", taste_rates, f"one taste: {name}", sized(study)
    yield "tastes", taste_rates, "coin-tossers", sized(Study(careless=1))
    for name, study in _in_designs(ONE_TASTE.but(tastes=1), "anonymous"):
        yield "tastes", taste_rates, f"a cloud of tastes: {name}", sized(study)
    for name, study in _in_designs(CAMPS, "anonymous", "adaptive"):
        camps = [study.but(people=n, contrary=round(0.4 * n)) for n in (12, *SIZES[2:])]
        yield "tastes", taste_rates, f"two camps: {name}", camps
    yield "tastes", taste_rates, "one contrary person", sized(CAMPS.but(contrary=1), SIZES[1:])
    yield "others", other_rates, "noise", sized(Study(), SIZES[:-1])


def main() -> None:
    """Print each rate in percent, for each number of people."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*")
    parser.add_argument("--studies", type=int, default=300, help="a third as many of 400 people")
    given = parser.parse_args()
    for table, rates, name, studies in cases():
        if table in given.tables or not given.tables:
            found = [rates(s, given.studies // (3 if s.people > 100 else 1)) for s in studies]
            columns = pd.DataFrame(found).dropna(axis=1).mul(100).items()
            cells = (f"{claim} {'/'.join(f'{x:.0f}' for x in own)}" for claim, own in columns)
            sizes = "/".join(str(study.people) for study in studies)
            print(f"{table} | {name} | {sizes} people | {' | '.join(cells)}", flush=True)


if __name__ == "__main__":
    main()
