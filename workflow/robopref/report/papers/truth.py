"""What the demo planted, joined to what the analysis recovered without seeing it."""

from collections.abc import Iterator

import pandas as pd

from robopref.core.status import included
from robopref.report.listing import Listing, listing
from robopref.report.results import Results


def is_demo(results: Results) -> bool:
    """Only the demo has a truth."""
    return not results["truth/participants"].empty


def survey_rows(results: Results, name: str) -> pd.DataFrame:
    """A table's rows for the demo's swarm survey."""
    return results[name][results[name]["block"].isin(results["truth/behaviours"]["block"])]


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
    found = f"the group's first choice in {firsts.isin(nearest).sum()}"
    yield "The path nearest the target", f"one in each of {len(nearest)} blocks", found


def _survey_rows(results: Results) -> Iterator[tuple[str, str, str]]:
    table, summaries = results["truth/recovered_respondents"], results["truth/recovery"]
    careful, flagged = table[~table["careless"]], table["region"] == "inconsistent"
    caught, wronged = (flagged & table["careless"]).sum(), (flagged & ~table["careless"]).sum()
    found = f"{caught} of them inconsistent, and {wronged} of the {len(careful)} others"
    yield "Careless respondents", str(table["careless"].sum()), found

    rows = summaries.set_index("quantity")
    planted, found = (_point(rows.loc[["pace", "width"], side]) for side in ("planted", "found"))
    yield "Mean ideal point (pace, width)", planted, found
    spread, alpha = rows.loc["spread"], survey_rows(results, "group/population")["alpha"].item()
    found = f"{spread['found']:.2f} (α = {alpha:.2f})"
    yield "Spread of the ideal points", f"{spread['planted']:.2f}", found
    for row in summaries[summaries["quantity"] == "centre"].itertuples():
        yield (
            f"Ideal points of the careful, region {row.region} ({row.people})",
            f"a median {row.planted:.2f} from the mean",
            f"a median {row.found:.2f} from their own centres",
        )
    planted = f"from {careful['trust'].min():.0f} to {careful['trust'].max():.0f}"
    yield "Careful people's trust", planted, f"a mean {rows.loc['trust', 'found']:.1f} points off"


def _point(point: pd.Series) -> str:
    return ", ".join(f"{coordinate:.2f}" for coordinate in point)
