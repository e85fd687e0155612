"""A participant's last job: the paper's decoder in full, and their own share of the ensemble."""

from typing import Any

import numpy as np
import pandas as pd

from robopref.eeg import sanity
from robopref.eeg.auc import within_fold_auc
from robopref.eeg.classify import Variant, fit_classifiers, paper_log_odds
from robopref.eeg.ensemble.discriminant import contribution
from robopref.eeg.ensemble.person import Summaries, decode_observations, summarise_statements
from robopref.eeg.folds import Outputs, out_of_fold
from robopref.eeg.probabilities import probabilities
from robopref.eeg.windows import Windows

Record = dict[str, Any]


def with_predictions(record: Record, cut: Record) -> tuple[Record, Summaries | None]:
    """The record with `p_agree` for its features, and the summaries for the cohort's step.

    `cut` is the participant's first record, which has their windows.
    """
    if "features" not in record:
        return record, None
    windows, table = Windows(**cut["windows"]), record["comparisons"]
    outputs, paper_model = fit_classifiers(table, record.pop("features"))
    main = {one.kind: models for one, models in outputs.items() if one == Variant(one.kind)}
    record |= {"ensemble": {}, "controls": {}, "curve": [], "alignment": []}
    record["p_agree"] = {"xdawn": probabilities(paper_log_odds(table, main), table)}
    record["model"] = model = {
        "channels": windows.channels,
        "times": windows.times,
        **windows.recipe,
    }

    if "observation" in main:
        record["ensemble"]["observation"], power, stack = decode_observations(windows, table)
        model["observation"] = {"band_power": power, "stack": stack}
        named = {str(windows.recipe["alignment"]): main["observation"]}
        named |= {name: outputs[Variant("observation", 1, name)] for name in windows.realigned}
        record["alignment"] = [[name, *_observed(table, one)] for name, one in named.items()]
    if not table["has_statement"].any():
        return record, None

    summaries = summarise_statements(windows, table)
    if "statement" in main:
        model["statement"] = {"xdawn": paper_model}
        stated = {float(one.share): own for one, own in outputs.items() if one.kind == "statement"}
        record["xdawn_statement"] = [(s, *one) for s, own in stated.items() for one in own.items()]
        record["contribution"] = contribution(
            next(s for _, held, s in summaries.fitted if not held)
        )
        record["controls"] = sanity.controls(windows, table)
        record["evoked"] = sanity.evoked(windows, table)
        record["topographies"] = sanity.topographies(windows, table)
        record["curve"] = [
            sanity.curve_point("xdawn", share, out_of_fold(models, table["fold"].to_numpy()), table)
            for share, models in stated.items()
        ]
    return record, summaries


def _observed(table: pd.DataFrame, outputs: Outputs) -> tuple[int, float, float]:
    """The number of scored comparisons, the accuracy and the AUC of observation feedback."""
    rows = (table["has_observation"] & table["truth"].notna()).to_numpy()
    scores = paper_log_odds(table, {"observation": outputs})["observation"][rows]
    truth, folds = table["truth"].to_numpy()[rows], table["fold"].to_numpy()[rows]
    return (
        len(truth),
        float(np.mean((scores > 0) == truth)),
        within_fold_auc(scores, truth, folds).value,
    )
