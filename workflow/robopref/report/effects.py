"""What changes the preference: its sentences, its figure, its tables and its methods."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from robopref.core.errors import count, truncated_list
from robopref.core.notes import OTHER_LEVELS
from robopref.core.significance import LEVEL
from robopref.report import style
from robopref.report.listing import Listing, folded, listing
from robopref.report.results import Results
from robopref.report.style import Picture
from robopref.report.wording import Detail, p_value, quoted

MOST_SENTENCES, MOST_PANELS, ACROSS, MOST_ITEMS = 6, 12, 4, 16


def what_changes_it(results: Results) -> Iterator[str]:
    """Each factor with a clear effect, and then the others together."""
    tests = results.leading("ranking/effects").sort_values("p_adjusted", kind="stable")
    surest = tests.drop_duplicates("factor")
    clear = surest[surest["p_adjusted"] < LEVEL]
    for test in clear.head(MOST_SENTENCES).itertuples():
        own = tests[tests["factor"] == test.factor]
        where = ""
        if len(results.leads) > 1:
            blocks = f"{(own['p_adjusted'] < LEVEL).sum()} of {count(len(own), 'block')}"
            where = f" in {blocks}, most clearly in {quoted(test.block)}"
        verb = "change with" if test.design == "within" else "differ by"
        yield f"Preferences {verb} {quoted(test.factor)}{where}."
        yield _largest_effect(results, test)
        yield Detail(
            f"The test of {quoted(test.factor)} gives an adjusted {p_value(test.p_adjusted)}, from "
            f"{count(test.people, 'participant')}."
        )
    if len(clear) > MOST_SENTENCES:
        yield f"They also differ by {truncated_list(clear['factor'][MOST_SENTENCES:])}."
    if unclear := list(surest.loc[surest["p_adjusted"] >= LEVEL, "factor"]):
        yield f"No clear effect of {truncated_list(unclear)} was found; there may still be one."
    if untested := list(surest.loc[surest["p_adjusted"].isna(), "factor"]):
        yield (
            f"There is no test of {truncated_list(untested)}: too few people answered the same "
            "pairs under different values."
        )


def effect_figures(results: Results, block: str) -> Iterator[Picture]:
    """A panel for each factor, or for each of its categories, with a row for each item."""
    if (rows := results.by_block("ranking/item_effects").get(block)) is None:
        return
    moved = rows.groupby("item", sort=False)["p_value"].min().sort_values().index[:MOST_ITEMS]
    items = [item for item in results.order(block)["item"] if item in moved]
    panels = list(rows.groupby(["factor", "level", "reference"], sort=False))
    shown = sorted(panels, key=lambda panel: panel[1]["p_adjusted"].min())[:MOST_PANELS]
    across, height = min(ACROSS, len(shown)), max(0.9, 0.22 * len(items))
    down, width = -(-len(shown) // across), min(4.5, 7.9 / across)
    figure = style.sheet(0.75 + down * (height + 0.8))
    style.headline(figure, results.title(block))
    drawn = pd.concat([own[own["item"].isin(items)] for _, own in shown])
    reach = 1.08 * max(drawn[["effect", "low", "high"]].abs().max().max(), 0.05)
    factors = style.labels(drawn["factor"])
    values = style.labels([*drawn["level"], *drawn["reference"]], 12)
    for number, ((factor, level, reference), own) in enumerate(shown):
        row, column = divmod(number, across)
        bottom = 0.65 + (down - 1 - row) * (height + 0.8)
        axes = style.place(figure, 1.65 + column * width, bottom, width - 0.25, height)
        versus = f"{values[level]} against {values[reference]}"
        axes.set_title(f"{factors[factor]}\n{versus}", size=8.5)
        _draw_effects(axes, own.set_index("item").reindex(items), reach)
        axes.set_yticks(range(len(items)), style.labels(items).values() if not column else [])
    label = "change in the chance of being chosen, in percentage points"
    figure.text(
        (1.5 + across * width / 2) / style.WIDTH, 0.15 / figure.get_figheight(), label, ha="center"
    )
    caption = (
        "Which items gain or lose by each factor? An item to the right of the line gains under "
        "the value named first. Dots are changes in its chance of being chosen over the same "
        "opponents, with 95% intervals. For a number, the two values are one standard deviation "
        "apart. Blue effects are clear after allowing for the number of tests, and grey ones are "
        "not."
    )
    if len(shown) < len(panels) or len(items) < rows["item"].nunique():
        caption += " Only the clearest effects are drawn."
    yield Picture(style.file_name("effects", block), figure, caption, drawn, block)


def effect_tables(results: Results) -> Iterator[Listing]:
    """Every test, and the effects on the items."""
    shared = {"block": "Block", "feedback": "Feedback", "factor": "Factor"}
    yield from listing(
        "Does the factor change the preferences?",
        "ranking/effects.tsv",
        results["ranking/effects"],
        **shared,
        design="Compared",
        people="People|,.0f",
        p_value="p|p",
        p_adjusted="Adjusted p|p",
    )
    yield from folded(
        listing(
            "The change in each item's chance of being chosen",
            "ranking/item_effects.tsv",
            results.leading("ranking/item_effects"),
            **shared,
            level="At",
            reference="Against",
            item="Item",
            effect="Change|+.0%",
            low="From|+.0%",
            high="To|+.0%",
            p_adjusted="Adjusted p|p",
        )
    )


def effect_methods(results: Results) -> Iterator[str]:
    """The paragraph for a paper."""
    if not (designs := set(results["ranking/effects"].dropna(subset="p_value")["design"])):
        return
    yield (
        "Each factor's effect on an item was the slope of the item's wins on the factor, allowing "
        "for the opponent and the side, with errors clustered by participant and corrected for "
        "small samples (Bell and McCaffrey, 2002). Factors were tested one at a time, by the sum "
        "over items of the squared, studentised scores."
    )
    if "between" in designs:
        yield "For factors between participants, the participants were permuted."
    if "within" in designs:
        yield (
            "For factors within participants, each participant's sign was flipped "
            "(Hemerik, Goeman and Finos, 2020)."
        )
    yield "P-values were adjusted over factors and blocks (Holm, 1979)."


def _largest_effect(results: Results, test: Any) -> str:
    keys = {"block": test.block, "feedback": test.feedback, "factor": test.factor}
    rows = results.rows("ranking/item_effects", **keys)
    if (rows := rows[rows["p_adjusted"] < LEVEL]).empty:
        return "No single item's change is clear."
    row = rows.loc[rows["effect"].abs().idxmax()]
    size, low, high = 100 * abs(row.effect), *sorted(100 * row[["low", "high"]].abs())
    other = "anything else" if row.reference == OTHER_LEVELS else row.reference
    return (
        f"Where {test.factor} is {row.level} rather than {other}, {quoted(row['item'])} is chosen "
        f"{size:.0f} percentage points {'more' if row.effect > 0 else 'less'} often "
        f"(95% interval {low:.0f} to {high:.0f})."
    )


def _draw_effects(axes: Axes, effects: pd.DataFrame, reach: float) -> None:
    colours = [style.BLUE if p < LEVEL else style.GREY for p in effects["p_adjusted"]]
    axes.axvline(0, color=style.INK, lw=0.6)
    axes.hlines(range(len(effects)), effects["low"], effects["high"], colours)
    axes.scatter(effects["effect"], range(len(effects)), 16, colours, zorder=3)
    axes.set(xlim=(-reach, reach), ylim=(len(effects) - 0.5, -0.5))
    axes.locator_params(axis="x", nbins=4)
    axes.xaxis.set_major_formatter(
        FuncFormatter(lambda share, _: f"{100 * share:+.3g}" if share else "0")
    )
