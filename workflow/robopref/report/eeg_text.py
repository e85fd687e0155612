"""Decoding, in sentences and tables."""

import math
from collections.abc import Iterator

from robopref.problems import count, some
from robopref.report.listing import Listing, listing
from robopref.report.results import Results


def against_chance(results: Results) -> Iterator[str]:
    """For how many people decoding worked, against the paper's decoder, and what is in doubt."""
    if len(scores := results.best_decoding().dropna(subset="auc")):
        above, kind = (scores["p_value"] < 0.05).sum(), scores["feedback"].iloc[0]
        span = f" (from {scores['auc'].min():.2f} to {scores['auc'].max():.2f})" * (len(scores) > 1)
        yield (
            f"For {above} of {count(len(scores), 'participant')}, at p < 0.05. The mean AUC from "
            f"{kind} feedback is {scores['auc'].mean():.2f}{span}; chance is 0.50."
        )
        comparison = results["decoding/comparison"]
        for row in comparison[comparison["feedback"] == kind].itertuples():
            sentence = (
                f"The ensemble's AUC differs from the paper's decoder's by {row.auc_gain:+.3f}"
            )
            if not math.isnan(row.p_value):
                interval = f"{row.gain_low:+.3f} to {row.gain_high:+.3f}"
                sentence += f" (95% interval {interval}, p = {row.p_value:.2g})"
            yield f"{sentence}."
    checks = results["decoding/checks"]
    if len(unlabelled := checks.loc[checks["trained_on"] == "others", "participant"]):
        yield f"Without labels, so decoded from the others and unscored: {some(unlabelled, 20)}."
    for doubt, people in checks[checks["note"] != ""].groupby("note")["participant"]:
        yield f"In doubt (participants: {some(people, 20)}): {doubt}" + "." * (
            not doubt.endswith("?")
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
        auc_low="From|.3f",
        auc_high="To|.3f",
        n="Trials|,",
        p_value="p|.2g",
    )
    yield from listing(
        "Is it the brain? The AUC of control decoders",
        "decoding/checks.tsv",
        results["decoding/checks"],
        participant="Participant",
        trained_on="Trained on",
        auc="Statement|.2f",
        eyes_auc="Eyes alone|.2f",
        baseline_auc="Before the statement|.2f",
        others_auc="Others' decoder|.2f",
        note="Doubt",
    )
