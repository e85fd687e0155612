"""Decoding, in sentences and tables."""

import math
from collections.abc import Iterator

from robopref.core.errors import count, truncated_list
from robopref.core.methods import HEADLINE_DECODER
from robopref.core.notes import VERDICTS
from robopref.report.listing import Listing, folded, listing
from robopref.report.results import Results


def against_chance(results: Results) -> Iterator[str]:
    """For how many people decoding worked, against the paper's decoder, and what is in doubt."""
    if len(scores := results.best_decoding().dropna(subset="auc")):
        kind = scores["feedback"].iloc[0]
        (mean,) = results.rows(
            "decoding/means", feedback=kind, decoder=HEADLINE_DECODER
        ).itertuples()
        above = mean.above_chance
        if len(scores) > 1:
            span = f"participants range from {scores['auc'].min():.2f} to {scores['auc'].max():.2f}"
        else:
            span = f"95% interval {scores['auc_low'].item():.2f} to {scores['auc_high'].item():.2f}"
        yield (
            f"{'Yes, for' if above else 'No: for'} {above} of {count(len(scores), 'participant')} "
            f"(p < 0.05{', allowing for that many tests' * (len(scores) > 1)}). "
            f"From {kind} feedback, the {'mean ' * (len(scores) > 1)}AUC is "
            f"{mean.auc:.2f} ({span}), where chance is 0.50."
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
        names = truncated_list(unlabelled, 6)
        yield f"With too few labels of their own, so decoded from the others: {names}."
    for doubt, people in checks[checks["note"] != ""].groupby("note")["participant"]:
        whose = f"participant{'s' * (len(people) > 1)} {truncated_list(people, 6)}"
        yield f"Decoding is in doubt for {whose}: {doubt}" + "." * (not doubt.endswith("?"))
    if len(unchecked := checks.loc[checks["verdict"] == VERDICTS["no eyes"], "participant"]):
        yield (
            "Whether eye movements explain the decoding could not be checked for "
            f"{truncated_list(unchecked, 6)}: no channel is known to show the eyes."
        )


def decoding_tables(results: Results) -> Iterator[Listing]:
    """The cohort's means, then each person."""
    common = {
        "feedback": "Feedback",
        "decoder": "Decoder",
        "balanced_accuracy": "Balanced accuracy|.3f",
        "auc": "AUC|.3f",
    }
    yield from listing(
        "Means over participants",
        "decoding/means.tsv",
        results["decoding/means"],
        **common,
        people="Participants|,",
        above_chance="Above chance|,",
    )
    yield from listing(
        "The ensemble's AUC less xDAWN's, paired across participants",
        "decoding/comparison.tsv",
        results["decoding/comparison"],
        feedback="Feedback",
        people="Participants|,",
        auc_gain="Difference|+.3f",
        gain_low="95% interval from|+.3f",
        gain_high="to|+.3f",
        p_value="p|.2g",
    )
    yield from _brain_check(results)
    yield from folded(_personal_scores(results, common))


def _personal_scores(results: Results, common: dict[str, str]) -> Iterator[Listing]:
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


def _brain_check(results: Results) -> Iterator[Listing]:
    yield from listing(
        "Is it the brain? The eyes alone, and the time before, should give an AUC near 0.5",
        "decoding/checks.tsv",
        results["decoding/checks"],
        participant="Participant",
        trained_on="Trained on",
        auc="Statement|.2f",
        eyes_auc="Eyes alone|.2f",
        baseline_auc="Before the statement|.2f",
        others_auc="Others' decoder|.2f",
        verdict="Verdict",
        note="Doubt",
    )
