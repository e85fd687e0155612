"""Decoding, in sentences and tables."""

from collections.abc import Iterator

from robopref.problems import count
from robopref.report.listing import Listing, listing
from robopref.report.results import Results


def against_chance(results: Results) -> Iterator[str]:
    """For how many people decoding worked."""
    if len(scores := results.best_decoding().dropna(subset="auc")):
        above, kind = (scores["p_value"] < 0.05).sum(), scores["feedback"].iloc[0]
        span = f" (from {scores['auc'].min():.2f} to {scores['auc'].max():.2f})" * (len(scores) > 1)
        yield (
            f"For {above} of {count(len(scores), 'participant')}, at "
            f"p < 0.05. The mean AUC from {kind} feedback is "
            f"{scores['auc'].mean():.2f}{span}; chance is 0.50."
        )


def decoding_tables(results: Results) -> Iterator[Listing]:
    """The cohort's means, then each person."""
    scores = results["decoding/scores"]
    means = (
        scores.assign(above=scores["p_value"] < 0.05)
        .groupby(["feedback", "decoder"], as_index=False, sort=False)
        .agg(
            people=("n", "size"),
            above=("above", "sum"),
            accuracy=("accuracy", "mean"),
            auc=("auc", "mean"),
        )
    )
    common = {
        "feedback": "Feedback",
        "decoder": "Decoder",
        "accuracy": "Accuracy|.3f",
        "auc": "AUC|.3f",
    }
    file = "decoding/scores.tsv"
    yield from listing(
        "Means over participants",
        file,
        means,
        **common,
        people="Participants|,",
        above="Above chance|,",
    )
    yield from listing(
        "Each participant",
        file,
        scores,
        participant="Participant",
        **common,
        n="Trials|,",
        p_value="p|.2g",
    )
