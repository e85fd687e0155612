"""Decoding, in sentences and tables."""

import math
from collections.abc import Iterator

from robopref.problems import count, some
from robopref.report.listing import Listing, folded, listing
from robopref.report.results import Results


def against_chance(results: Results) -> Iterator[str]:
    """For how many people decoding worked, against the paper's decoder, and what is in doubt."""
    if len(scores := results.best_decoding().dropna(subset="auc")):
        above, kind = (scores["p_value"] < 0.05).sum(), scores["feedback"].iloc[0]
        if len(scores) > 1:
            span = f"participants range from {scores['auc'].min():.2f} to {scores['auc'].max():.2f}"
        else:
            span = f"95% interval {scores['auc_low'].item():.2f} to {scores['auc_high'].item():.2f}"
        yield (
            f"{'Yes, for' if above else 'No: for'} {above} of {count(len(scores), 'participant')} "
            f"(p < 0.05). From {kind} feedback, the {'mean ' * (len(scores) > 1)}AUC is "
            f"{scores['auc'].mean():.2f} ({span}), where chance is 0.50."
        )
        for row in results.rows("decoding/comparison", feedback=kind).itertuples():
            side = f"{abs(row.auc_gain):.3f} {'below' if row.auc_gain < 0 else 'above'}"
            sentence = (
                f"That is {side if round(row.auc_gain, 3) else 'level with'} the paper's decoder"
            )
            if not math.isnan(row.p_value):
                sentence += "" if row.p_value < 0.05 else ", which is no clear difference"
                sentence += f" (95% interval {row.gain_low:+.3f} to {row.gain_high:+.3f})"
            yield f"{sentence}."
    checks = results["decoding/checks"]
    if len(unlabelled := checks.loc[checks["trained_on"] == "others", "participant"]):
        yield f"Without labels, so decoded from the others and unscored: {some(unlabelled, 6)}."
    for doubt, people in checks[checks["note"] != ""].groupby("note")["participant"]:
        whose = f"participant{'s' * (len(people) > 1)} {some(people, 6)}"
        yield f"Decoding is in doubt for {whose}: {doubt}" + "." * (not doubt.endswith("?"))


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
        "Our decoder's AUC less the paper's, paired across participants",
        "decoding/comparison.tsv",
        results["decoding/comparison"],
        feedback="Feedback",
        people="Participants|,",
        auc_gain="Difference|+.3f",
        gain_low="95% interval from|+.3f",
        gain_high="to|+.3f",
        p_value="p|.2g",
    )
    yield from folded(_personal_tables(results, common))


def _personal_tables(results: Results, common: dict[str, str]) -> Iterator[Listing]:
    yield from listing(
        "Each participant",
        "decoding/scores.tsv",
        results["decoding/scores"],
        participant="Participant",
        **common,
        auc_low="95% interval from|.3f",
        auc_high="to|.3f",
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
