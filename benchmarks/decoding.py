"""Both decoders on EEG studies, as they are and made harder.

./run python benchmarks/decoding.py STUDY...
"""

import sys
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from robopref.cohort.recordings import screened_windows
from robopref.core.items import Items
from robopref.core.status import Outcome, Status
from robopref.eeg.auc import within_fold_auc
from robopref.eeg.classify import Variant, fit_classifiers
from robopref.eeg.ensemble.scoring import control_scores
from robopref.eeg.features import extract_features
from robopref.eeg.folds import chronological_folds, out_of_fold
from robopref.eeg.pipeline import decode_cohort
from robopref.eeg.sanity import judge
from robopref.eeg.scores import calibration_error, score_predictions
from robopref.eeg.tables import eeg_feedback
from robopref.eeg.windows import Windows
from robopref.runner.locate import locate
from robopref.study.inventory import take_inventory

CAPS = (
    ["Fz", "C3", "Cz", "C4", "Pz", "PO7", "Oz", "PO8"],
    ["Fz", "Cz", "Pz", "O1"],
    ["Fz", "Cz", "Pz"],
)
SHUFFLES = 400

People = dict[str, Windows]


def included(folder: str, repair: bool = True, cap: list[str] | None = None) -> People:
    """Everyone's windows after the artifact stage, which sees only the channels of the `cap`."""
    channels = next(iter(included(folder, repair=False).values())).channels if cap else []
    unused = {"exclude_channels": [name for name in channels if cap and name not in cap]}
    study = locate({"study": folder, "artifacts": {"repair": repair}, "eeg": unused})
    eeg = take_inventory(study.local, study.settings).eeg
    cut = {who: screened_windows(who, files, study.settings).windows for who, files in eeg.items()}
    return {who: windows.value for who, windows in cut.items() if windows.value}


def cases(folder: str) -> Iterator[tuple[str, People, People]]:
    """A name, and the people with and without the repairs."""
    repaired, recorded = included(folder), included(folder, repair=False)
    yield "as it is", repaired, recorded
    if len(repaired) > 1 and set(CAPS[0]) < set(next(iter(repaired.values())).channels):
        for cap in CAPS:
            yield f"{len(cap)} channels", included(folder, True, cap), included(folder, False, cap)
        few = (included(folder, repair, CAPS[0]) for repair in (True, False))
        unbalanced = [{who: thinned(own) for who, own in people.items()} for people in few]
        yield "8 channels, a third of one class", *unbalanced


def thinned(windows: Windows) -> Windows:
    """With only every third agreement."""
    table = windows.comparisons
    kept = (table["agreed"] == 0) | (table["agreed"].cumsum() % 3 == 0)
    arrays = "statement", "statement_eyes", "lead_in", "baseline"
    parts = {name: getattr(windows, name)[kept] for name in arrays}
    return replace(windows, comparisons=table[kept].reset_index(drop=True), **parts)


def xdawn_auc(windows: Windows) -> float:
    """Of the paper's decoder alone."""
    features = extract_features("", Items(), windows)
    outer = [fold for fold in features.folds if fold.share == 1 and len(fold.held) == 1]
    table = features.comparisons
    models = fit_classifiers(table, outer)[0][Variant("statement")]
    return judge(out_of_fold(models, table["fold"].to_numpy()), table).value


def measure(repaired: People, recorded: People) -> pd.DataFrame:
    """Each person's figures and their means, with the calibration error pooled over people."""
    cut = [Outcome(who, Status(), windows) for who, windows in repaired.items()]
    decoded = {p.participant: p.value for p in decode_cohort(cut, Items()).people if p.value}
    trials = eeg_feedback(decoded).query("feedback == 'statement'")
    scores = score_predictions(trials).set_index(["decoder", "participant"])
    others = {
        w: own.controls["others"].value for w, own in decoded.items() if "others" in own.controls
    }
    table = pd.DataFrame(
        {
            "ensemble": scores["auc"]["ensemble"],
            "xdawn": scores["auc"]["xdawn"],
            "xdawn, no repairs": {who: xdawn_auc(windows) for who, windows in recorded.items()},
            "no labels": others,
            "loss": scores["log_loss"]["ensemble"],
            "xdawn's loss": scores["log_loss"]["xdawn"],
        }
    )
    table.loc["every second"], table.loc["mean"] = table[1::2].mean(), table.mean()
    best = table[["xdawn", "xdawn, no repairs"]].max(axis=1)
    table["1 - AUC, ratio"] = (1 - table["ensemble"]) / (1 - best)
    for name, own in trials.groupby("decoder"):
        errors = calibration_error(*own[["p_agree", "truth"]].to_numpy(float).T)
        table.loc["mean", f"ECE {name}"] = errors
    return table


def false_alarms(people: list[Windows]) -> dict[str, float]:
    """How often shuffled labels beat chance, for the ensemble's discriminant on 40 real trials."""
    rng, p_values = np.random.default_rng(0), []
    for draw in range(SHUFFLES):
        windows = people[draw % len(people)]
        samples = windows.statement[windows.comparisons["has_statement"]][-40:, :4]
        labels = rng.permutation(len(samples)) % 2.0
        folds = chronological_folds([""] * len(labels), labels >= 0)
        table = pd.DataFrame({"label": labels, "fold": folds, "has_statement": True})
        scores = control_scores(samples, windows.times, table)
        p_values.append(within_fold_auc(scores, labels, folds).p_value)
    return {f"p < {level}": float(np.mean(np.less(p_values, level))) for level in (0.05, 0.01)}


if __name__ == "__main__":
    everyone: list[Windows] = []
    for folder in sys.argv[1:]:
        for name, repaired, recorded in cases(folder):
            rows = measure(repaired, recorded).round(3)
            print(f"\n{folder}, {name}\n{rows.to_string(na_rep='')}", flush=True)
        everyone += included(folder).values()
    print("\nshuffled labels:", false_alarms(everyone))
