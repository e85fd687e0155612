"""The EEG paper's Table I for any study, and the published figures beside the demo's."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from robopref.core.methods import EEG_PAPER, PAPER_DECODER, SWARM_PAPER
from robopref.core.status import included
from robopref.report.listing import Listing, listing
from robopref.report.papers import published
from robopref.report.papers.published import METRICS
from robopref.report.papers.truth import is_demo, survey_rows
from robopref.report.results import Results
from robopref.report.style import DECODERS, FEEDBACK, RANKERS

GROUPS = dict(zip(METRICS, ("Regret (Δd)", "nDCG@1", "nDCG@3"), strict=True))
SHORT = dict(zip(FEEDBACK, ("obs.", "stat.", "comb.", "button", "answer"), strict=True))


@dataclass
class GroupedListing(Listing):
    """A table with a row of headings above its own: each with the number of columns it spans."""

    groups: list[tuple[str, int]]


def of_decoder(table: pd.DataFrame, decoder: str) -> pd.DataFrame:
    """One decoder's rows, with those of the buttons and answers."""
    return table[table["decoder"].isin(["", decoder])]


def decoders_in(table: pd.DataFrame) -> list[str]:
    """The paper's decoder first. Without EEG there is one decoder, which has no name."""
    return sorted(set(table["decoder"]) - {""}, key=lambda name: name != PAPER_DECODER) or [""]


def table_one(results: Results) -> Iterator[Listing]:
    """For each decoder, the rankers' mean scores by kind of feedback."""
    if (scores := results["ranking/mean_scores"]).empty:
        return
    for decoder in decoders_in(scores):
        own = of_decoder(scores, decoder)
        kinds = [kind for kind in FEEDBACK if kind in set(own["feedback"])]
        means = own.pivot(index="ranker", columns="feedback", values=list(METRICS)).reindex(
            index=sorted(RANKERS.ordered(own["ranker"]), key=_place_in_table_one),
            columns=pd.MultiIndex.from_product([METRICS, kinds]),
        )
        by = f", decoded by {DECODERS[decoder]}" if decoder else ""
        yield _grouped(
            f"Rankers by feedback{by} (as Table I of {EEG_PAPER})", "ranking/mean_scores.tsv", means
        )


def beside_published(results: Results) -> Iterator[Listing]:
    """For the demo: what the papers report, and what came out here."""
    if not is_demo(results):
        return
    rows = pd.DataFrame([*_eeg_rows(results), *_swarm_rows(results)])
    yield from listing(
        "Published figures, beside this demo's by the same methods",
        f"{EEG_PAPER}; {SWARM_PAPER}; decoding/ and group/",
        rows.set_axis(["what", "theirs", "ours"], axis=1),
        what="Quantity",
        theirs="Published|.3g",
        ours="This demo|.3g",
    )
    yield _grouped(
        "Rankers by feedback, as published", f"Table I of {EEG_PAPER}", published.TABLE_ONE
    )


def _place_in_table_one(ranker: str) -> int:
    return [*published.TABLE_ONE.index, ranker].index(ranker)


def _eeg_rows(results: Results) -> Iterator[tuple[str, float, float]]:
    recorded = set(results["truth/participants"]["participant"])
    yield "Participants with EEG", published.PARTICIPANTS, len(recorded)
    kept = recorded & included(results["participants"])
    yield "Kept by the artifact rule", published.KEPT, len(kept)
    scores = of_decoder(results["decoding/means"], PAPER_DECODER).set_index("feedback")
    for kind, theirs in published.ACCURACY.items():
        ours = scores["accuracy"].get(kind, math.nan)
        yield f"Accuracy: {FEEDBACK[kind]}", theirs, ours
    if len(aligned := results["decoding/mean_alignment"].set_index("alignment")):
        for end, theirs in published.ALIGNED_ACCURACY.items():
            ours = aligned["accuracy"].get(end, math.nan)
            yield f"Accuracy: {FEEDBACK['observation']}, window at the video's {end}", theirs, ours


def _swarm_rows(results: Results) -> Iterator[tuple[str, float, float]]:
    yield "Survey respondents", published.RESPONDENTS, len(results["truth/respondents"])
    for row in survey_rows(results, "group/population").itertuples():
        yield "Share of centres within α of the mean", published.WITHIN_ALPHA, row.within_alpha
        yield "Share of centres within 2α", published.WITHIN_2ALPHA, row.within_2alpha
        if row.alpha > 0:
            what = "From the mean to the majority's centre, in α (published as an upper bound)"
            yield what, published.CENTRE_GAP_AT_MOST, row.centre_gap / row.alpha


def _grouped(title: str, file: str, means: pd.DataFrame) -> GroupedListing:
    kinds = [SHORT[kind] for _, kind in means.columns]
    rows = [
        [RANKERS[ranker], *("" if pd.isna(cell) else f"{cell:.3f}" for cell in cells)]
        for ranker, cells in means.iterrows()
    ]
    groups = [("", 1), *((name, len(kinds) // len(GROUPS)) for name in GROUPS.values())]
    numeric = [False, *[True] * len(kinds)]
    return GroupedListing(title, file, ["Ranker", *kinds], numeric, rows, len(rows), groups)
