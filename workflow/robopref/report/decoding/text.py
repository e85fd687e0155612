"""Decoding, in sentences and tables."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from robopref.core.errors import truncated_list
from robopref.core.methods import HEADLINE_DECODER
from robopref.core.notes import VERDICTS
from robopref.report.listing import Listing, folded, listing
from robopref.report.results import Results
from robopref.report.wording import Caution, Detail


def against_chance(results: Results) -> Iterator[str]:
    """For how many people decoding worked, against the paper's decoder, and what is in doubt."""
    if len(scores := results.best_decoding().dropna(subset="auc")):
        kind = scores["feedback"].iloc[0]
        (mean,) = results.rows(
            "decoding/means", feedback=kind, decoder=HEADLINE_DECODER
        ).itertuples()
        yield from _how_well(mean, scores)
        yield from map(
            _against_xdawn, results.rows("decoding/comparison", feedback=kind).itertuples()
        )
    checks = results["decoding/checks"]
    if len(unlabelled := checks.loc[checks["trained_on"] == "others", "participant"]):
        names = truncated_list(unlabelled, 6)
        yield f"Decoded with the others' data, as too few of their trials are labelled: {names}."
    for doubt, people in checks[checks["note"] != ""].groupby("note")["participant"]:
        whose = f"participant{'s' * (len(people) > 1)} {truncated_list(people, 6)}"
        yield Caution(f"Decoding is in doubt for {whose}: {doubt}{'.' * (doubt[-1] != '?')}")
    if len(unchecked := checks.loc[checks["verdict"] == VERDICTS["no eyes"], "participant"]):
        yield Caution(
            "Whether eye movements explain the decoding could not be checked for "
            f"{truncated_list(unchecked, 6)}: no channel is known to show the eyes."
        )


def _how_well(mean: Any, scores: pd.DataFrame) -> Iterator[str]:
    several, tells = len(scores) > 1, "tells agreement from disagreement better than chance"
    if mean.above_chance:
        whose = (
            f"{mean.above_chance} of {len(scores)} participants" if several else "the participant"
        )
        yield f"Yes: the EEG of {whose} {tells}."
    else:
        whose = f"any of the {len(scores)} participants" if several else "the participant"
        yield f"Not clearly: the trials do not show that the EEG of {whose} {tells}."
    yield (
        f"Given one trial of each kind, the decoder tells which is which {mean.auc:.0%} of the time"
        f"{' on average' * several}, where guessing would give 50%."
    )
    if several:
        span = f"participants range from {scores['auc'].min():.2f} to {scores['auc'].max():.2f}"
    else:
        span = f"95% interval {scores['auc_low'].item():.2f} to {scores['auc_high'].item():.2f}"
    yield Detail(
        f"From {mean.feedback} feedback, the ensemble's {'mean ' * several}AUC is {mean.auc:.2f} "
        f"({span}). Better than chance means p < 0.05"
        f"{', after allowing for the number of participants' * several}."
    )


def _against_xdawn(row: Any) -> Detail:
    side = f"{abs(row.auc_gain):.3f} {'below' if row.auc_gain < 0 else 'above'}"
    sentence = f"That AUC is {side if round(row.auc_gain, 3) else 'level with'} xDAWN's"
    if not math.isnan(row.p_value):
        sentence += "" if row.p_value < 0.05 else ", which is no clear difference"
        sentence += f" (95% interval {row.gain_low:+.3f} to {row.gain_high:+.3f})"
    return Detail(f"{sentence}.")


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
        p_value="p|p",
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
        p_value="p|p",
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
