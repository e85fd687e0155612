"""How near the rankings come to the targets."""

from collections.abc import Iterator

import numpy as np

from robopref.core.methods import FEEDBACK_ORDER, HEADLINE_RANKER
from robopref.core.preferences import headline
from robopref.report import style
from robopref.report.listing import Listing, listing
from robopref.report.results import Results
from robopref.report.style import RANKERS, Picture
from robopref.report.wording import Caution, Detail


def regret_label(results: Results) -> str:
    """With its unit, which depends on what the distances were measured in."""
    return f"regret ({_unit(results)})"


def how_near_the_targets(results: Results) -> Iterator[str]:
    """The default ranker's regret, from the fullest kind of feedback."""
    scores = headline(results["ranking/mean_scores"]).query(f"ranker == '{HEADLINE_RANKER}'")
    if scores.empty:
        return
    kind = min(scores["feedback"], key=FEEDBACK_ORDER.index)
    (row,) = scores[scores["feedback"] == kind].itertuples()
    yield (
        f"The item that is ranked first for a person lies on average {row.regret:.2g} "
        f"{_unit(results)} further from their target than the best item on offer does."
    )
    if results["ranking/explanations"]["p_others"].any():
        yield Caution(
            "Each ranking also uses others' answers, which helps less if their targets differ."
        )
    interval = f" (95% interval {row.regret_low:.2g} to {row.regret_high:.2g})" * (row.people > 1)
    yield Detail(
        f"From {kind} feedback, the mean regret of {RANKERS[row.ranker]} is "
        f"{row.regret:.2g} {_unit(results)}{interval}."
    )


def _unit(results: Results) -> str:
    return "m" if len(results["stimuli/trajectories"]) else "feature units"


def regret_figures(results: Results) -> Iterator[Picture]:
    """Mean regret by ranker and kind of feedback."""
    if (scores := headline(results["ranking/mean_scores"])).empty:
        return
    summary = scores.set_index(["feedback", "ranker"])[["regret", "regret_se"]].sort_index()
    kinds = [kind for kind in style.FEEDBACK if kind in set(scores["feedback"])]
    rankers = RANKERS.ordered(scores["ranker"])
    axes, width = style.place(style.sheet(3), 0.75, 0.65, 8.7, 2.1), 0.8 / max(2, len(kinds))
    for place, kind in enumerate(kinds):
        own = summary.loc[kind].reindex(rankers)
        x = np.arange(len(rankers)) + width * (place - (len(kinds) - 1) / 2)
        colour, error = style.FEEDBACK_COLOURS[kind], own["regret_se"].fillna(0)
        axes.bar(
            x, own["regret"], width * 0.9, yerr=error, color=colour, label=style.FEEDBACK[kind]
        )
    axes.set_xticks(range(len(rankers)), [RANKERS[ranker] for ranker in rankers])
    axes.set(ylabel=f"mean {regret_label(results)}", ylim=0)
    style.shared_legend(axes.figure.figure)
    caption = (
        "Which ranker comes nearest the target? The one with the shortest bar. Regret is how much "
        "further from the target the top-ranked item lies than the best candidate does. Whiskers "
        "are one standard error across participants."
    )
    if results["ranking/explanations"]["p_others"].any():
        caption += " Only Bayes also learns from the other participants."
    yield Picture("regret", axes.figure.figure, caption, summary.reset_index())


def regret_tables(results: Results) -> Iterator[Listing]:
    """The EEG paper's Table I."""
    yield from listing(
        "Each ranker's mean scores, over participants and blocks",
        "ranking/mean_scores.tsv",
        results["ranking/mean_scores"],
        feedback="Feedback",
        decoder="Decoder",
        ranker="Ranker",
        regret=f"R{regret_label(results)[1:]}|.4f",
        ndcg1="nDCG@1|.3f",
        ndcg3="nDCG@3|.3f",
    )
