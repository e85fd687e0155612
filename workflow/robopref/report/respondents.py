"""Who was not paying attention: its sentences, its figure, its tables and its methods."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd
from matplotlib.ticker import PercentFormatter

from robopref.core import notes
from robopref.core.errors import count, truncated_list
from robopref.core.status import included
from robopref.report import style
from robopref.report.listing import Listing, folded, listing
from robopref.report.results import Results
from robopref.report.style import Picture
from robopref.report.wording import Caution, every

MOST_NAMES = 6
BY_LUCK = (
    "A flag raises a doubt, and proves nothing. About 1 in 100 attentive people is flagged for "
    "taking one side or for answering at random, and most careless people who gave only a few "
    "answers are missed."
)


def who_was_inattentive(results: Results) -> Iterator[str]:
    """Each flag's people, and whether they are still in the results."""
    if (flagged := _flagged(results)).empty:
        return
    everyone = count(len(results["respondents"]), "participant")
    for flag, words in notes.FLAGS.items():
        if people := list(flagged.loc[flagged["flag"].str.contains(flag), "participant"]):
            yield f"{len(people):,} of {everyone} {words}: {truncated_list(people, MOST_NAMES)}."
    if kept := int(flagged["kept"].sum()):
        which = "them" if kept == len(flagged) else f"{kept:,} of them"
        yield Caution(
            f"That is only a doubt, so the results still include {which}. To leave "
            "people out, use screening.exclude or participants.csv."
        )


def respondent_figures(results: Results) -> Iterator[Picture]:
    """Everyone's leaning to a side against their consistency."""
    people = results["respondents"].dropna(subset=["first_share", "consistency"])
    if len(people) < 2:
        return
    places = people.round(2).assign(flagged=people["flag"] != "")
    places = (
        places.groupby(["flagged", "first_share", "consistency"]).size().reset_index(name="people")
    )
    figure = style.sheet(3.6)
    style.headline(figure, "Sides and consistency")
    axes = style.place(figure, 0.9, 0.6, 6.2, 2.55)
    axes.axvline(0.5, color=style.GREY, lw=0.6, ls=":")
    axes.axhline(0.5, color=style.GREY, lw=0.6, ls=":")
    for flagged, own in places.groupby("flagged"):
        sizes = 6 + 20 * own["people"] / max(1, places["people"].max() / 10)
        colour, label = (style.RED, "flagged") if flagged else (style.BLUE, "not flagged")
        label += f" ({own['people'].sum():,})"
        axes.scatter(
            own["first_share"], own["consistency"], sizes, colour, alpha=0.6, lw=0, label=label
        )
    axes.set(xlim=(-0.04, 1.04), ylim=(-0.07, 1.07))
    axes.set(xlabel="choices for the first or left item", ylabel="consistency")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    axes.legend(loc="upper left", bbox_to_anchor=(1.02, 1))
    caption = (
        "Who answers at random, or always takes one side? Someone who tosses a coin lies near "
        "where the dotted lines cross, and someone who always takes one side lies at the left or "
        "right edge. Each dot is a respondent, or several if it is larger. Consistency is how "
        "often a choice follows from the person's other choices, as a over c does from a over b "
        "and b over c."
    )
    yield Picture("respondents", figure, caption, places)


def respondent_tables(results: Results) -> Iterator[Listing]:
    """The flagged people, and the test of side bias."""
    flagged = _flagged(results)
    words = [every(notes.FLAGS[flag] for flag in flags.split(", ")) for flags in flagged["flag"]]
    yield from listing(
        "Flagged respondents",
        "respondents.tsv",
        flagged.assign(flag=words, kept=flagged["kept"].map({True: "yes", False: "no"})),
        participant="Participant",
        flag="Why",
        answers="Answers|,.0f",
        first_share="First side|.0%",
        consistency="Consistency|.0%",
        kept="Included",
    )
    yield from folded(
        listing(
            "Does the order of a pair change its answers?",
            "ranking/favourites.tsv",
            results["ranking/favourites"].dropna(subset="side_p_value"),
            block="Block",
            feedback="Feedback",
            side_p_value="p|p",
        )
    )


def respondent_caveats(results: Results) -> list[str]:
    """What the flags can and cannot show."""
    if results["respondents"].empty:
        return []
    return [f"{'Nobody is flagged. ' * _flagged(results).empty}{BY_LUCK}"]


def screening_methods(results: Results, screening: Mapping[str, Any]) -> Iterator[str]:
    """The paragraph for a paper."""
    if results["respondents"].empty:
        return
    checks = (
        f", failed an attention check ({every(screening['attention'])})"
        if screening["attention"]
        else ""
    )
    yield (
        f"Respondents were flagged if they did not finish{checks}, took one side in at least 90% "
        "of their choices and more often than the others' leanings explained, or were no more "
        "transitive and repeatable than chance while clearly less so than was typical "
        "(each at the 2% level)."
    )
    flagged = _flagged(results)
    if dropped := int((~flagged["kept"]).sum()):
        rules = every(notes.FLAGS[flag] for flag in screening["exclude"]).replace(" and ", " or ")
        yield f"Of the {len(flagged):,} flagged, {dropped:,} who {rules} were excluded."
    elif len(flagged):
        yield f"All {len(flagged):,} who were flagged were kept."


def _flagged(results: Results) -> pd.DataFrame:
    flagged = results["respondents"][results["respondents"]["flag"] != ""]
    return flagged.assign(kept=flagged["participant"].isin(included(results["participants"])))
