"""Both decoders on EEG studies, as they are and made harder.

./run python benchmarks/decoding.py STUDY...
"""

import sys
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from robopref.cohort.recordings import screened_windows
from robopref.core.frames import Tables
from robopref.core.items import Items
from robopref.core.status import Outcome, Status
from robopref.eeg.auc import within_fold_auc
from robopref.eeg.ensemble.discriminant import fit_discriminant
from robopref.eeg.ensemble.noise import binned, summarise
from robopref.eeg.folds import chronological_folds
from robopref.eeg.pipeline import decode_cohort
from robopref.eeg.scores import calibration_error
from robopref.eeg.screening import screen
from robopref.eeg.tables import decoding_tables, eeg_feedback
from robopref.eeg.windows import Windows
from robopref.runner.locate import locate
from robopref.study.inventory import take_inventory
from robopref.study.settings import default_settings

CAPS = {8: ["Fz", "C3", "Cz", "C4", "Pz", "PO7", "Oz", "PO8"], 4: ["Fz", "Cz", "Pz", "O1"]}
SHUFFLES = 480


def cases(people: list[Windows]) -> Iterator[tuple[str, list[Windows], bool]]:
    """A name, the people, and whether they are pooled."""
    yield "as it is", people, True
    if len(people) > 1:
        yield "each person alone", people, False
    for size, cap in CAPS.items():
        if set(cap) < set(people[0].channels):
            yield f"{size} channels", [changed(person, cap=cap) for person in people], True
    if 0.4 < people[0].comparisons["agreed"].mean() < 0.6:
        yield "a third of one class", [changed(person, thin=3) for person in people], True


def changed(old: Windows, cap: list[str] | None = None, thin: int = 1) -> Windows:
    """With only some channels, or only every `thin`-th agreement."""
    agreed, names = old.comparisons["agreed"], [c for c in old.channels if not cap or c in cap]
    rows, picks = (agreed == 0) | (agreed.cumsum() % thin == 0), np.isin(old.channels, names)
    return replace(
        old,
        comparisons=old.comparisons[rows].reset_index(drop=True),
        channels=names,
        statement=old.statement[rows][:, picks],
        statement_eyes=old.statement_eyes[rows],
        lead_in=old.lead_in[rows][:, picks],
        baseline=old.baseline[rows][:, picks],
    )


def decoded_tables(people: list[Windows], pool: bool) -> Tables:
    """The tables of decoding/, with nobody excluded."""
    cut = [Outcome(str(number), Status(), windows) for number, windows in enumerate(people)]
    decoded = {p.participant: p.value for p in decode_cohort(cut, Items(), pool).people if p.value}
    screened = (screen(person, default_settings()).quality for person in cut)
    qualities = {person.participant: person.value for person in screened if person.value}
    return decoding_tables(qualities, decoded, eeg_feedback(decoded))


def measure(people: list[Windows], pool: bool) -> dict[str, float]:
    """Statement feedback's means over people, with the calibration error pooled over them."""
    tables, found = decoded_tables(people, pool), {}
    for decoder in ("ensemble", "xdawn"):
        scores, trials, curve = (
            table[table["decoder"] == decoder]
            for table in (tables["scores"], tables["predictions"], tables["learning_curve"])
        )
        found[f"AUC {decoder}"] = scores["auc"].mean()
        found[f"loss {decoder}"] = scores["log_loss"].mean()
        found[f"ECE {decoder}"] = calibration_error(*trials[["p_agree", "truth"]].to_numpy(float).T)
        found[f"half {decoder}"] = curve.loc[curve["share"] == 0.5, "auc"].mean()
    found["1-AUC ratio"] = (1 - found["AUC ensemble"]) / (1 - found["AUC xdawn"])
    even = (
        tables["scores"].groupby("decoder").nth(slice(1, None, 2)).groupby("decoder")["auc"].mean()
    )
    found["ratio, even people"] = (1 - even.get("ensemble", np.nan)) / (
        1 - even.get("xdawn", np.nan)
    )
    found["no labels"] = tables["checks"]["others_auc"].mean()
    return dict(sorted(found.items()))


def false_alarms(people: list[Windows]) -> dict[str, float]:
    """How often shuffled labels beat chance, for the ensemble's discriminant on 40 real trials."""
    rng, p_values = np.random.default_rng(0), []
    for draw in range(SHUFFLES):
        windows = people[draw % len(people)]
        features = binned(windows.statement[-40:, :8], windows.times)
        labels, scores = rng.permutation(len(features)) % 2.0, np.zeros(len(features))
        folds = chronological_folds([""] * len(labels), labels >= 0)
        for fold in np.unique(folds):
            summary = summarise(
                features[folds != fold], labels[folds != fold], windows.channels[:8]
            )
            scores[folds == fold] = fit_discriminant(summary).score(features[folds == fold])
        p_values.append(within_fold_auc(scores, labels, folds).p_value)
    return {f"p < {level}": float(np.mean(np.less(p_values, level))) for level in (0.05, 0.01)}


if __name__ == "__main__":
    for folder in sys.argv[1:]:
        study = locate({"study": folder})
        eeg = take_inventory(study.local, study.settings).eeg
        cut = [screened_windows(who, files, study.settings) for who, files in eeg.items()]
        included = [person.windows.value for person in cut if person.windows.value]
        rows = {name: measure(people, pool) for name, people, pool in cases(included)}
        print(f"\n{study.name}\n{pd.DataFrame(rows).T.round(3).to_string()}")
        print("shuffled labels:", false_alarms(included), flush=True)
