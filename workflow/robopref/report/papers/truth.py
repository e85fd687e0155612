"""What the demo planted, joined to what the analysis recovered without seeing it."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from robopref.arrays import Floats
from robopref.cohort import included
from robopref.report.listing import Listing, listing
from robopref.report.results import Results

PLANTED, FOUND = ["pace", "width"], ["found_pace", "found_width"]


def is_demo(results: Results) -> bool:
    """Only the demo has a truth."""
    return not results["truth/participants"].empty


def survey_rows(results: Results, name: str) -> pd.DataFrame:
    """A table's rows for the demo's swarm survey."""
    return results[name][results[name]["block"].isin(results["truth/behaviours"]["block"])]


def into_planted_space(results: Results, rows: pd.DataFrame) -> Floats:
    """The points x1, x2, … of `rows`, turned as best lays the group's items on the planted ones.

    Both layouts are centred and of size one, so this is the orthogonal Procrustes problem.
    """
    space = survey_rows(results, "group/space").set_index("item")
    space = space.filter(regex=r"^x\d+$").dropna(axis=1)
    planted = results["truth/behaviours"].set_index("item").loc[space.index, PLANTED]
    left, _, right = np.linalg.svd(space.to_numpy().T @ planted.to_numpy(), full_matrices=False)
    return np.asarray(rows[space.columns].to_numpy(float) @ left @ right)


def respondents(results: Results) -> pd.DataFrame:
    """Each respondent's truth, with their recovered centre, trust and distinctiveness."""
    found = survey_rows(results, "group/people").copy()
    found[FOUND] = into_planted_space(results, found)
    found = found[["participant", *FOUND, "region", "distinctiveness", "trust"]]
    table = results["truth/respondents"].merge(found, on="participant", suffixes=("", "_found"))
    return table.assign(eccentricity=_lengths(table[PLANTED] - table[PLANTED].mean()))


def truth_tables(results: Results) -> Iterator[Listing]:
    """For the demo, one row for each planted fact."""
    if is_demo(results):
        rows = [*_arm_rows(results), *_survey_rows(results)]
        yield from listing(
            "Planted and recovered",
            "truth/",
            pd.DataFrame(rows, columns=["what", "planted", "found"]),
            what="Quantity",
            planted="Planted",
            found="Recovered",
        )


def _arm_rows(results: Results) -> Iterator[tuple[str, str, str]]:
    people = results["truth/participants"].set_index("participant")
    restless = set(people.index[people["restless"]])
    left_out = set(people.index) - included(results["participants"])
    names = [", ".join(sorted(group)) or "nobody" for group in (restless, left_out)]
    yield "Who blinks too much", names[0], f"{names[1]} left out"
    candidates = results["truth/paths"].query("role == 'candidate'")
    nearest = candidates.loc[candidates.groupby("block")["distance"].idxmin(), "item"]
    scores = results.leading("ranking/population").merge(candidates, on=["block", "item"])
    firsts = scores.loc[scores.groupby("block")["score"].idxmax(), "item"]
    found = f"the population's first choice in {firsts.isin(nearest).sum()}"
    yield "The path nearest the target", f"one in each of {len(nearest)} blocks", found


def _survey_rows(results: Results) -> Iterator[tuple[str, str, str]]:
    table = respondents(results)
    careful, ideals = table[~table["careless"]], table[PLANTED].to_numpy()
    flagged = table["region"] == "inconsistent"
    caught, wronged = (flagged & table["careless"]).sum(), (flagged & ~table["careless"]).sum()
    found = f"{caught} of them inconsistent, and {wronged} of the {len(careful)} others"
    yield "Careless respondents", str(table["careless"].sum()), found

    population = survey_rows(results, "group/population")
    mean, (row,) = into_planted_space(results, population)[0], population.itertuples()
    yield "Mean ideal point (pace, width)", _point(ideals.mean(axis=0)), _point(mean)
    spread = np.sqrt(ideals.var(axis=0).mean())
    yield "Spread of the ideal points", f"{spread:.2f}", f"{row.spread:.2f} (α = {row.alpha:.2f})"
    for region, own in careful.groupby("region"):
        miss = np.median(_lengths(own[FOUND].to_numpy() - own[PLANTED].to_numpy()))
        planted = f"a median {own['eccentricity'].median():.2f} from the mean"
        found = f"a median {miss:.2f} from their own centres"
        yield f"Ideal points of the careful, region {region} ({len(own)})", planted, found
    error = (careful["trust_found"] - careful["trust"]).abs().mean()
    planted = f"from {careful['trust'].min():.0f} to {careful['trust'].max():.0f}"
    yield "Careful people's trust", planted, f"a mean {error:.1f} points off"


def _lengths(vectors: Floats) -> Floats:
    return np.asarray(np.linalg.norm(vectors, axis=1))


def _point(point: Floats) -> str:
    return f"{point[0]:.2f}, {point[1]:.2f}"
